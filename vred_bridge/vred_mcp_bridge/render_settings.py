"""VRED's settings for rendering to a file: set for one image, and put back.

They go through v1, which every release has and which alone can choose the renderer. Only settings that
can be read are written.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from .apply import with_outcome
from .editable.backdrops import shown_environment
from .errors import Refusal
from .features import require
from .values import same
from .vred import (
    vrGPUService,
    vrOSGWidget,
    vrRenderSettings,
    vrRenderSettingsService,
)
from .wire import PictureArgs, RenderOrder

# selftest looks up the names of the modules that are loaded.
if TYPE_CHECKING or vrRenderSettingsService:
    from . import render_settings_v2 as v2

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
    has_vulkan = hasattr(vrRenderSettings, "getRasterizationMode")
    return {
        "is_raytracing": bool(vrOSGWidget.getRaytracingEnabled()),
        "raytracer": vrRenderSettings.getRaytracingMode(),
        "rasterizer": vrRenderSettings.getRasterizationMode() if has_vulkan else 0,
    }


def write_renderer(modes: dict[str, Any]) -> None:
    vrRenderSettings.setRaytracingMode(modes["raytracer"])
    if hasattr(vrRenderSettings, "setRasterizationMode"):
        vrRenderSettings.setRasterizationMode(modes["rasterizer"])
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
        require(vrRenderSettings, "getRasterizationMode", "render with Vulkan")
    elif renderer == "gpu_raytracing" and not has_gpu_raytracing():
        message = "The graphics card in VRED's machine cannot ray trace. Use the renderer cpu_raytracing."
        raise Refusal("UNSUPPORTED_OPERATION", message, feature="gpu-raytracing")
    for key, what in (("passes", "Passes need"), ("denoise", "The denoiser needs")):
        if order.get(key) and renderer not in RAYTRACERS:
            advice = "Use the quality preview or final, or a ray tracing renderer."
            raise Refusal(
                "INVALID_ARGUMENTS", f"{what} ray tracing, and the renderer is {renderer}. {advice}"
            )
    return renderer


def service_view() -> list[Setting]:
    """To be applied first: only the service can put back one of two views that share a name."""
    return [Setting("view", v2.read_view, v2.write_view, v2.CURRENT_VIEW)] if vrRenderSettingsService else []


def current_view() -> Setting:
    """A stored camera track would render every one of its viewpoints, into a folder of its own."""
    # v1 does not say what the current view is called, so that is found out by choosing it.
    stored = vrRenderSettings.getRenderView()
    vrRenderSettings.setRenderCurrentView()
    current = vrRenderSettings.getRenderView()

    def write_view(name: str) -> None:
        vrRenderSettings.setRenderCurrentView() if name == current else vrRenderSettings.setRenderView(name)

    write_view(stored)
    return Setting("view", vrRenderSettings.getRenderView, write_view, current)


def read_size() -> list[float]:
    return [
        vrRenderSettings.getRenderPixelWidth(),
        vrRenderSettings.getRenderPixelHeight(),
        vrRenderSettings.getRenderPixelPerInch(),
    ]


def one_plain_image() -> list[Setting]:
    """What the scene may store that would multiply, crop or never finish an image, or leak its state."""
    settings = [
        Setting("animation", vrRenderSettings.getRenderAnimation, vrRenderSettings.setRenderAnimation, False),
        Setting(
            "variant sets",
            vrRenderSettings.getUseRenderVariantSets,
            vrRenderSettings.setUseRenderVariantSets,
            False,
        ),
        Setting(
            "views of sets",
            vrRenderSettings.getUseRenderViewFromVariantSets,
            vrRenderSettings.setUseRenderViewFromVariantSets,
            False,
        ),
        Setting("region", vrRenderSettings.getUseRenderRegion, vrRenderSettings.setUseRenderRegion, False),
        Setting(
            "export passes", vrRenderSettings.getUseRenderPasses, vrRenderSettings.setUseRenderPasses, False
        ),
        Setting(
            "infinite",
            vrRenderSettings.getUseInfiniteRenderInViewport,
            vrRenderSettings.setUseInfiniteRenderInViewport,
            False,
        ),
        Setting(
            "metadata", vrRenderSettings.getRenderMetaDataFlags, vrRenderSettings.setRenderMetaDataFlags, 0
        ),
        # Without it, a headless VRED can render black.
        Setting(
            "supersampling",
            vrRenderSettings.getRenderSupersampling,
            vrRenderSettings.setRenderSupersampling,
            1,
        ),
    ]
    switches = v2.file_switches() if vrRenderSettingsService else []
    return [current_view(), *settings, *(Setting(*switch, False) for switch in switches)]


def hidden_environment() -> list[Setting]:
    """A visible environment would fill the alpha channel. A hidden one still lights the scene."""
    material = shown_environment()
    if material is None:
        return []
    return [Setting("visible environment", material.isVisible, material.setVisible, False)]


def image_settings(args: PictureArgs, order: RenderOrder, path: Path) -> list[Setting]:
    size = [args["width"], args["height"], args.get("dpi") or vrRenderSettings.getRenderPixelPerInch()]
    seconds, samples, denoise = order.get("time_limit_s"), order.get("samples"), order.get("denoise")
    illumination = FULL_GLOBAL_ILLUMINATION if order.get("global_illumination") else None
    alpha = bool(order.get("alpha"))
    settings = [
        *one_plain_image(),
        *(hidden_environment() if alpha else []),
        Setting(
            "file name",
            vrRenderSettings.getRenderFilename,
            vrRenderSettings.setRenderFilename,
            path.as_posix(),
        ),
        Setting("size", read_size, lambda value: vrRenderSettings.setRenderPixelResolution(*value), size),
        Setting("alpha", vrRenderSettings.getRenderAlpha, vrRenderSettings.setRenderAlpha, alpha),
        # EXR is premultiplied by definition, and PNG is not.
        Setting(
            "premultiply",
            vrRenderSettings.getRenderPremultiply,
            vrRenderSettings.setRenderPremultiply,
            path.suffix == ".exr",
        ),
        Setting(
            "samples",
            vrRenderSettings.getRaytracingImageSamples,
            vrRenderSettings.setRaytracingImageSamples,
            samples,
        ),
        Setting(
            "time limit",
            vrRenderSettings.getRenderTimeInSeconds,
            vrRenderSettings.setRenderTimeInSeconds,
            seconds,
        ),
        Setting(
            "use time limit",
            vrRenderSettings.getUseRenderTimeLimit,
            vrRenderSettings.setUseRenderTimeLimit,
            bool(seconds) if seconds or samples else None,
        ),
        Setting(
            "denoiser",
            vrRenderSettings.getDenoiseFilter,
            vrRenderSettings.setDenoiseFilter,
            None if denoise is None else DENOISE_STILL_FRAMES * denoise,
        ),
        Setting(
            "illumination",
            vrRenderSettings.getRaytracingStillFrameQualityMode,
            vrRenderSettings.setRaytracingStillFrameQualityMode,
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
            "passes",
            lambda: sorted(vrRenderSettings.getRenderPasses()),
            vrRenderSettings.setRenderPasses,
            sorted(["beauty", *passes]),
        ),
        Setting(
            "export passes", vrRenderSettings.getUseRenderPasses, vrRenderSettings.setUseRenderPasses, True
        ),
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
