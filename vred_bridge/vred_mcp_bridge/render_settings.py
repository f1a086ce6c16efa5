"""VRED's settings for rendering to a file: set for one image, and put back.

They go through v1, which every release has and which alone can choose the renderer. Only settings that
can be read are written.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from .apply import with_outcome
from .errors import Refusal
from .features import require
from .values import same
from .vred import kernel, vrGPUService, vrMaterialService, vrOSGWidget, vrRenderSettingsService
from .vred import vrRenderSettings as v1
from .wire import PictureArgs, RenderOrder

RASTERIZERS = ["opengl", "vulkan"]
RAYTRACERS = ["cpu_raytracing", "gpu_raytracing"]
FULL_GLOBAL_ILLUMINATION = 3
DENOISE_STILL_FRAMES = 2


class Setting(NamedTuple):
    label: str
    read: Callable[[], Any]
    write: Callable[[Any], Any]
    wanted: Any


def has_gpu_raytracing() -> bool:
    return bool(vrGPUService and vrGPUService.raytracingInfo().isGPURTSupported())


def read_renderer() -> dict[str, Any]:
    modes = {"is_raytracing": bool(vrOSGWidget.getRaytracingEnabled()), "raytracer": v1.getRaytracingMode()}
    return modes | {"rasterizer": v1.getRasterizationMode() if hasattr(v1, "getRasterizationMode") else 0}


def write_renderer(modes: dict[str, Any]) -> None:
    v1.setRaytracingMode(modes["raytracer"])
    if hasattr(v1, "setRasterizationMode"):
        v1.setRasterizationMode(modes["rasterizer"])
    vrOSGWidget.enableRaytracing(modes["is_raytracing"])


def modes_of(renderer: str) -> dict[str, Any]:
    if renderer in RAYTRACERS:
        return read_renderer() | {"is_raytracing": True, "raytracer": RAYTRACERS.index(renderer)}
    return read_renderer() | {"is_raytracing": False, "rasterizer": RASTERIZERS.index(renderer)}


def choose_renderer(order: RenderOrder) -> str:
    """The renderer that the order will use. Refuses what it, this release or this machine cannot do."""
    renderer, now = order.get("renderer"), read_renderer()
    if renderer is None:
        renderer = RAYTRACERS[now["raytracer"]] if now["is_raytracing"] else RASTERIZERS[now["rasterizer"]]
    elif renderer == "raytracing":
        renderer = RAYTRACERS[has_gpu_raytracing()]
    elif renderer == "vulkan":
        require(v1, "getRasterizationMode", "render with Vulkan")
    elif renderer == "gpu_raytracing" and not has_gpu_raytracing():
        message = "The graphics card in VRED's machine cannot ray trace. Use the renderer cpu_raytracing."
        raise Refusal("UNSUPPORTED_OPERATION", message)
    for key, what in (("passes", "Passes need"), ("denoise", "The denoiser needs")):
        if order.get(key) and renderer not in RAYTRACERS:
            advice = "Use the quality preview or final, or a ray tracing renderer."
            raise Refusal(
                "INVALID_ARGUMENTS", f"{what} ray tracing, and the renderer is {renderer}. {advice}"
            )
    return renderer


def read_view() -> Any:
    """None stands for the current view. v1 gives only a name, which two views may share."""
    if vrRenderSettingsService is None:
        return v1.getRenderView()
    view = vrRenderSettingsService.getSettings().getView()
    return None if view.isNull() else view


@contextmanager
def current_view() -> Iterator[None]:
    """A stored camera track would render every one of its viewpoints, into a folder of its own."""
    before = read_view()
    v1.setRenderCurrentView()
    try:
        yield
    finally:
        if isinstance(before, str) and read_view() != before:
            v1.setRenderView(before)
        elif before is not None and not isinstance(before, str):
            vrRenderSettingsService.getSettings().setView(before)
    if read_view() != before:
        raise with_outcome(Refusal("VRED_ERROR", "The image was rendered."), ["the render setting 'view'"])


def read_size() -> list[float]:
    return [v1.getRenderPixelWidth(), v1.getRenderPixelHeight(), v1.getRenderPixelPerInch()]


def one_plain_image() -> list[Setting]:
    """What the scene may store that would multiply, crop or never finish an image, or leak its state."""
    settings = [
        Setting("animation", v1.getRenderAnimation, v1.setRenderAnimation, False),
        Setting("variant sets", v1.getUseRenderVariantSets, v1.setUseRenderVariantSets, False),
        Setting(
            "views of sets", v1.getUseRenderViewFromVariantSets, v1.setUseRenderViewFromVariantSets, False
        ),
        Setting("region", v1.getUseRenderRegion, v1.setUseRenderRegion, False),
        Setting("export passes", v1.getUseRenderPasses, v1.setUseRenderPasses, False),
        Setting("infinite", v1.getUseInfiniteRenderInViewport, v1.setUseInfiniteRenderInViewport, False),
        Setting("metadata", v1.getRenderMetaDataFlags, v1.setRenderMetaDataFlags, 0),
        # Without it, a headless VRED can render black.
        Setting("supersampling", v1.getRenderSupersampling, v1.setRenderSupersampling, 1),
    ]
    if vrRenderSettingsService is None:
        return settings
    v2 = vrRenderSettingsService.getSettings()
    newer = {
        "time stamp": ("getUseTimeStamp", "setUseTimeStamp"),
        "undenoised copy": ("getKeepUndenoisedImage", "setKeepUndenoisedImage"),
        "layered file": (
            "getExportMultiLayerImageForRenderpasses",
            "setExportMultiLayerImageForRenderpasses",
        ),
    }
    return settings + [
        Setting(label, *(getattr(v2, name) for name in pair), False) for label, pair in newer.items()
    ]


def hidden_environment() -> list[Setting]:
    """A visible environment would fill the alpha channel. A hidden one still lights the scene."""
    material = vrMaterialService.getDefaultEnvironmentSwitchMaterial()
    while material.isType(kernel.vrdSwitchMaterial) and 0 <= material.getChoice() < len(
        material.getMaterials()
    ):
        material = material.getMaterials()[material.getChoice()]
    if not material.isType(kernel.vrdEnvironmentMaterial):
        return []
    return [Setting("visible environment", material.isVisible, material.setVisible, False)]


def image_settings(args: PictureArgs, order: RenderOrder, path: Path) -> list[Setting]:
    size = [args["width"], args["height"], args.get("dpi") or v1.getRenderPixelPerInch()]
    seconds, samples, denoise = order.get("time_limit_s"), order.get("samples"), order.get("denoise")
    illumination = FULL_GLOBAL_ILLUMINATION if order.get("global_illumination") else None
    alpha = bool(order.get("alpha"))
    settings = [
        *one_plain_image(),
        *(hidden_environment() if alpha else []),
        Setting("file name", v1.getRenderFilename, v1.setRenderFilename, path.as_posix()),
        Setting("size", read_size, lambda value: v1.setRenderPixelResolution(*value), size),
        Setting("alpha", v1.getRenderAlpha, v1.setRenderAlpha, alpha),
        # EXR is premultiplied by definition, and PNG is not.
        Setting("premultiply", v1.getRenderPremultiply, v1.setRenderPremultiply, path.suffix == ".exr"),
        Setting("samples", v1.getRaytracingImageSamples, v1.setRaytracingImageSamples, samples),
        Setting("time limit", v1.getRenderTimeInSeconds, v1.setRenderTimeInSeconds, seconds),
        Setting(
            "use time limit",
            v1.getUseRenderTimeLimit,
            v1.setUseRenderTimeLimit,
            bool(seconds) if seconds or samples else None,
        ),
        Setting(
            "denoiser",
            v1.getDenoiseFilter,
            v1.setDenoiseFilter,
            None if denoise is None else DENOISE_STILL_FRAMES * denoise,
        ),
        Setting(
            "illumination",
            v1.getRaytracingStillFrameQualityMode,
            v1.setRaytracingStillFrameQualityMode,
            illumination,
        ),
        Setting("renderer", read_renderer, write_renderer, modes_of(choose_renderer(order))),
    ]
    return [setting for setting in settings if setting.wanted is not None]


def pass_settings(passes: list[str]) -> list[Setting]:
    if not passes:
        return []
    return [
        Setting(
            "passes", lambda: sorted(v1.getRenderPasses()), v1.setRenderPasses, sorted(["beauty", *passes])
        ),
        Setting("export passes", v1.getUseRenderPasses, v1.setUseRenderPasses, True),
    ]


def write(setting: Setting, value: Any) -> bool:
    """Whether the setting then holds the value."""
    if not same(setting.read(), value):
        setting.write(value)
    return same(setting.read(), value)


def put_back(setting: Setting, value: Any) -> bool:
    for _ in range(3):
        with suppress(Exception):
            if write(setting, value):
                return True
    return False


@contextmanager
def applied(settings: list[Setting]) -> Iterator[None]:
    """Raises if VRED does not take a value, or will not take the old one back."""
    before = [(setting, setting.read()) for setting in settings]
    failure: Exception = Refusal("VRED_ERROR", "The image was rendered.")
    try:
        for setting in settings:
            if not write(setting, setting.wanted):
                raise Refusal("VRED_ERROR", f"VRED did not take the render setting '{setting.label}'.")
        yield
    except Exception as error:
        failure = error
        raise
    finally:
        if left := [setting.label for setting, value in reversed(before) if not put_back(setting, value)]:
            raise with_outcome(failure, [f"the render setting '{label}'" for label in left])
