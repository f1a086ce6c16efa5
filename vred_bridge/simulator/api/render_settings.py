"""The render settings that only v2 has, and the graphics card."""

from ..session import session
from .objects import unwrap, vrdSceneObject, wrap
from .releases import since
from .strict import Service
from .v1_rendering import CURRENT_VIEW, store, stored_view, with_accessors


@since(2027)
@with_accessors(
    {
        "keep_undenoised": ("getKeepUndenoisedImage", "setKeepUndenoisedImage"),
        "layered": ("getExportMultiLayerImageForRenderpasses", "setExportMultiLayerImageForRenderpasses"),
        "time_stamp": ("getUseTimeStamp", "setUseTimeStamp"),
    },
    v2=True,
)
class vrdRenderSettings(Service):
    def getView(self) -> vrdSceneObject:
        return wrap(stored_view())

    def setUseCurrentView(self) -> None:
        store(view=CURRENT_VIEW)

    def setView(self, view: vrdSceneObject) -> None:
        store(view=unwrap([view])[0].props.name)


@since(2027)
class vrRenderSettingsService(Service):
    def getSettings(self) -> vrdRenderSettings:
        return vrdRenderSettings()


class vrdRaytracingInfo(Service):
    def isGPURTSupported(self) -> bool:
        return session.gpu_raytracing


class vrGPUService(Service):
    def raytracingInfo(self) -> vrdRaytracingInfo:
        return vrdRaytracingInfo()
