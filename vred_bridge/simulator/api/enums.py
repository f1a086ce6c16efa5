"""VRED's enums. A member is reached through its enum, or directly on the class that holds the enum."""

from enum import Enum, Flag

from ..quirks import Quirk

EulerRotationOrder = Enum("EulerRotationOrder", "XYZ XZY YXZ YZX ZXY ZYX")
FovMode = Enum("FovMode", "Vertical Horizontal")
CameraProjectionMode = Enum(
    "CameraProjectionMode",
    "ProjectionPerspective ProjectionOrthographic ProjectionSphericalMap ProjectionPetersMap",
)
DepthOfFieldMode = Enum("DepthOfFieldMode", "Off Stillframe Always")
PlateType = Enum("NodeType", "Frontplate Backplate")
ContentType = Enum("ContentType", "Image Web Text")
LightType = Enum("LightType", "Directional Point Spot Rectangular Disk Spherical Ray")
MaterialType = Enum(
    "MaterialType",
    "Phong Plastic ReflectivePlastic Chrome BrushedMetal UnicolorCarpaint MetallicCarpaint "
    "FlipflopCarpaint Glass Switch SphereEnvironment EnvironmentSwitch",
)
NodeType = Enum("NodeType", "TransformNode MaterialNode MatrixTransformNode SwitchNode ClipPlaneNode")
FileState = Enum("FileState", "Unknown Current Outdated Missing Unsaved")
JobState = Enum("JobState", "kSucceeded kFailed kAborted kIncomplete kRunning kUnknown")
PrimitiveType = Enum("PrimitiveType", "Unknown Points Lines LineStrip Triangles")
SearchMethod = Enum("SearchMethod", "Name Uuid Tag")
StateValidity = Enum("StateValidity", "InvalidTarget InvalidState Valid")
TargetType = Enum(
    "TargetType",
    "None_ Scenegraph Material Transform Light Sceneplate Animation Viewpoint RenderLayer Annotation",
)


class ExecuteFlag(Flag):
    None_ = 0
    ExcludeViewpoints = 1
    NoAnimationsAndScripts = 2
    InstantaneousAnimations = 4


def _holder(name: str, *enums: type[Enum]) -> type:
    members = {key: member for enum in reversed(enums) for key, member in enum.__members__.items()}
    return type(name, (), members | {enum.__name__: enum for enum in enums})


HOLDERS = [
    _holder("vrTransformTypes", EulerRotationOrder),
    _holder("vrCameraTypes", FovMode, CameraProjectionMode, DepthOfFieldMode),
    _holder("vrSceneplateTypes", PlateType, ContentType),
    _holder("vrLightTypes", LightType),
    _holder("vrMaterialTypes", MaterialType),
    _holder("vrScenegraphTypes", NodeType),
    _holder("vrReferenceTypes", FileState),
    _holder("vrCADFileTypes", JobState),
    _holder("vrGeometryTypes", PrimitiveType),
]

VARIANT_STATE_MISSING = Quirk("variant-state-missing")
STATE_TEXTS_DIFFER = Quirk("state-texts-differ")

_STATES = (
    "Enable Disable Toggle ToggleIsolate Activate Play Stop Next NextLoop Previous PreviousLoop "
    "None All Fly Jump Isolate Integrate"
)

# As the interface shows them, and as the simulator stores them.
STATE_LABELS = {name: "!" + name.replace("Loop", "(Loop)") for name in _STATES.split()}

VARIANT_HOLDERS = [_holder("vrVariantTypes", ExecuteFlag, SearchMethod, StateValidity, TargetType)]


def variant_states() -> dict[str, str]:
    """The members of vrVariantStates."""
    return {
        name: f"state:{name.lower()}" if STATE_TEXTS_DIFFER else label
        for name, label in STATE_LABELS.items()
        if not (VARIANT_STATE_MISSING and name == "ToggleIsolate")
    }
