"""The render settings that only v2 has, and the graphics card."""

from ..model import Item
from ..quirks import Quirk
from ..session import session
from .objects import unwrap, vrdSceneObject, wrap
from .releases import since
from .strict import Service
from .v1_rendering import CURRENT_VIEW, store, stored_view, with_accessors

RENDER_VIEWS_ARE_SEPARATE = Quirk("render-views-are-separate")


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
    _own_view: Item | None = None

    def _store(self, view: Item | None) -> None:
        if RENDER_VIEWS_ARE_SEPARATE:
            vrdRenderSettings._own_view = view
        else:
            store(view=view.props.name if view else CURRENT_VIEW)

    def getView(self) -> vrdSceneObject:
        return wrap(self._own_view if RENDER_VIEWS_ARE_SEPARATE else stored_view())

    def setUseCurrentView(self) -> None:
        self._store(None)

    def setView(self, view: vrdSceneObject) -> None:
        self._store(unwrap([view])[0])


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
