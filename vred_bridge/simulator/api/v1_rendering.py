"""Rendering to a file. What the scene stores can multiply, move, crop and overwrite files, as in VRED."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..faults import next_fault
from ..long_calls import take_render_time
from ..model import Node, RenderSettings, shown_material
from ..quirks import Quirk
from ..render import EXTENSIONS, draw, scene_options
from ..session import session
from ..window import window
from .releases import since
from .strict import Module, check_methods

PASSES_BESIDE_IMAGE = Quirk("passes-beside-plain-image")
RENDER_SHOWS_DIALOG = Quirk("render-shows-dialog")

CURRENT_VIEW = "Current"
_DRAWN_PASSES = {
    "materialID": "material_id",
    "cryptoMaterialMatte": "material_id",
    "cryptoObjectMatte": "object_id",
}
_DRAWN_PASSES |= {name: name for name in ("beauty", "depth", "normal", "position", "mask", "occlusion")}


def _stored() -> RenderSettings:
    return session.scene.render_settings


def store(**values: Any) -> None:
    session.scene.render_settings = _stored()._replace(**values)


def _accessors(field: str) -> tuple[Callable[..., Any], Callable[..., None]]:
    kind = type(RenderSettings._field_defaults[field])

    def get(self: Any) -> Any:
        return getattr(_stored(), field)

    def set(self: Any, value: Any) -> None:
        store(**{field: kind(value)})

    set.__annotations__["value"] = kind
    return get, set


def with_accessors(fields: dict[str, tuple[str, str]], v2: bool) -> Callable[[type], type]:
    def add(cls: type) -> type:
        methods: dict[str, Any] = {}
        for field, names in fields.items():
            for name, method in zip(names, _accessors(field), strict=True):
                method.__name__ = name
                methods[name] = method
        checked = type("Accessors", (), methods)
        check_methods(checked, v2)
        for name in methods:
            setattr(cls, name, vars(checked)[name])
        return cls

    return add


def _views() -> list[Node]:
    nodes = [node for graph in session.scene.graphs()[1:] for node in graph.walk()]
    return [node for node in nodes if node.kind in ("camera", "viewpoint", "track")]


def stored_view() -> Node | None:
    return next((node for node in _views() if node.props.name == _stored().view), None)


def _outputs() -> list[tuple[Path, str]]:
    """Each file with the pass that it holds."""
    stored, view = _stored(), stored_view()
    path = Path(stored.filename)
    stems = [path.with_suffix("")]
    if view and view.kind == "track":
        stems = [path.parent / view.props.name / f"{path.stem}_{each.props.name}" for each in view.children]

    def multiplied(endings: list[str]) -> list[Path]:
        return [stem.with_name(stem.name + ending) for stem in stems for ending in endings]

    if stored.variant_sets:
        stems = multiplied(
            [f"_{node.props.name}" for node in session.scene.set_root.walk() if node.kind == "set"]
        )
    if stored.animation:
        stems = multiplied([f"-{frame:05}" for frame in range(stored.start_frame, stored.stop_frame + 1)])
    if stored.time_stamp:
        stems = multiplied([time.strftime("_%Y-%m-%d_%H-%M-%S")])
    if session.stereo:
        stems = multiplied(["_L", "_R"])
    endings = {"": "beauty"}
    # Without ray tracing, passes are skipped in silence.
    if stored.use_passes and stored.raytracing and not stored.layered:
        if PASSES_BESIDE_IMAGE:
            endings |= {
                f".{name.title().replace('_', '')}": name for name in stored.passes if name != "beauty"
            }
        else:
            endings = {f"_{name}": name for name in stored.passes}
    if stored.keep_undenoised and stored.denoise_filter:
        endings["_undenoised"] = "beauty"
    return [
        (stem.with_name(stem.name + end + path.suffix), name)
        for stem in stems
        for end, name in endings.items()
    ]


def _render_files() -> None:
    """As in VRED, a failure shows only as a missing file."""
    stored, scene, view = _stored(), session.scene, stored_view()
    if stored.infinite:
        raise RuntimeError("startRenderToFile() would never return while infinite rendering is on")
    environment = shown_material(scene.environment)
    fault = next_fault()
    options = scene_options(scene)._replace(
        # The environment is opaque, so only a hidden one leaves anything transparent.
        alpha=stored.alpha and not (environment and environment.props.on),
        dpi=stored.dpi,
        antialias=bool(stored.supersampling),
        raytraced=stored.raytracing,
        samples=stored.samples,
        denoise=bool(stored.denoise_filter),
        # A region needs ray tracing, and the simulator's is empty.
        blank=session.blank or stored.region or fault == "black",
    )
    take_render_time(stored.samples, stored.seconds if stored.use_time_limit else None)
    lens = scene.camera.props.lens
    if view and view.kind != "track":
        scene.camera.props.lens = view.props.lens
    try:
        for path, name in _outputs():
            if path.suffix.lower() in EXTENSIONS:
                drawn = _DRAWN_PASSES.get(
                    name, "specular" if name.startswith(("specular", "glossy")) else "diffuse"
                )
                with suppress(OSError):
                    if view and view.kind == "track":
                        path.parent.mkdir(exist_ok=True)
                    draw(
                        scene,
                        path,
                        round(stored.width),
                        round(stored.height),
                        options._replace(render_pass=drawn),
                    )
                    if fault == "truncated":
                        os.truncate(path, path.stat().st_size // 2)
    finally:
        scene.camera.props.lens = lens


@with_accessors(
    {
        "alpha": ("getRenderAlpha", "setRenderAlpha"),
        "animation": ("getRenderAnimation", "setRenderAnimation"),
        "denoise_filter": ("getDenoiseFilter", "setDenoiseFilter"),
        "filename": ("getRenderFilename", "setRenderFilename"),
        "illumination": ("getRaytracingStillFrameQualityMode", "setRaytracingStillFrameQualityMode"),
        "infinite": ("getUseInfiniteRenderInViewport", "setUseInfiniteRenderInViewport"),
        "metadata_flags": ("getRenderMetaDataFlags", "setRenderMetaDataFlags"),
        "premultiply": ("getRenderPremultiply", "setRenderPremultiply"),
        "region": ("getUseRenderRegion", "setUseRenderRegion"),
        "samples": ("getRaytracingImageSamples", "setRaytracingImageSamples"),
        "seconds": ("getRenderTimeInSeconds", "setRenderTimeInSeconds"),
        "start_frame": ("getRenderStartFrame", "setRenderStartFrame"),
        "stop_frame": ("getRenderStopFrame", "setRenderStopFrame"),
        "supersampling": ("getRenderSupersampling", "setRenderSupersampling"),
        "use_passes": ("getUseRenderPasses", "setUseRenderPasses"),
        "use_time_limit": ("getUseRenderTimeLimit", "setUseRenderTimeLimit"),
        "variant_sets": ("getUseRenderVariantSets", "setUseRenderVariantSets"),
        "view": ("getRenderView", "setRenderView"),
        "views_of_sets": ("getUseRenderViewFromVariantSets", "setUseRenderViewFromVariantSets"),
    },
    v2=False,
)
class vrRenderSettings(Module):
    def getRenderPixelWidth(self) -> float:
        return _stored().width

    def getRenderPixelHeight(self) -> float:
        return _stored().height

    def getRenderPixelPerInch(self) -> float:
        return _stored().dpi

    def setRenderPixelResolution(self, width: float, height: float, dpi: float) -> None:
        store(width=float(width), height=float(height), dpi=float(dpi))

    def setRenderCurrentView(self) -> None:
        store(view=CURRENT_VIEW)

    def getRenderPasses(self) -> list[str]:
        return list(_stored().passes)

    def setRenderPasses(self, passes: list[str]) -> None:
        store(passes=tuple(sorted(passes)))

    def getRaytracingMode(self) -> int:
        return _stored().raytracer

    def setRaytracingMode(self, mode: int) -> None:
        if mode == 0 or session.gpu_raytracing:
            store(raytracer=mode)

    @since(2027)
    def getRasterizationMode(self) -> int:
        return _stored().rasterizer

    @since(2027)
    def setRasterizationMode(self, mode: int) -> None:
        store(rasterizer=mode)

    def getRenderOutputFilenames(self) -> list[str]:
        return [path.as_posix() for path, _ in _outputs()]

    def startRenderToFile(self, overwrite: bool) -> None:
        if not overwrite and any(path.exists() for path, _ in _outputs()):
            raise RuntimeError("startRenderToFile() would wait for the artist to answer a warning")
        if RENDER_SHOWS_DIALOG and not window.run_dialog():
            return
        with session.scene.as_last_drawn():
            _render_files()
