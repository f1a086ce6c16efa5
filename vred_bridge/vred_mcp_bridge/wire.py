"""What crosses the wire. `npm run docs` generates this file from src/vred/operations.ts: do not edit it."""

# ruff: noqa: E501
# fmt: off

from collections.abc import Callable, Generator
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict, TypeVar

from .encoding import Encoded
from .settings import Settings

PROTOCOL = 2

Result = TypeVar("Result")
# A handler gives its result at once, or spread over frames. A large one may come as encoded JSON.
Outcome = Result | Generator[Any, None, Result | Encoded]


class Identity(TypedDict):
    version: str
    protocol: int
    vred_build: str
    instance: str
    port: int
    beside: list[str]
    run: str
    mutations: bool
    save: bool
    paused: bool


class Load(TypedDict):
    epoch: str
    file: str


class SceneStamp(TypedDict):
    epoch: str
    file: str
    port: int
    instance: NotRequired[str]
    beside: NotRequired[list[str]]
    saved_from: NotRequired[list[Load]]


class Components(TypedDict):
    translation: list[float]
    rotation: list[float]
    scale: list[float]
    order: NotRequired[str]
    orientation: NotRequired[list[float]]
    shear: NotRequired[list[float]]
    rotate_pivot: NotRequired[list[float]]
    rotate_pivot_translation: NotRequired[list[float]]
    scale_pivot: NotRequired[list[float]]
    scale_pivot_translation: NotRequired[list[float]]


class Transform2(TypedDict):
    matrix: list[float]


Kind = Literal["node", "material", "camera", "viewpoint", "annotation", "sceneplate", "variant_set", "scene"]


class Chosen2(TypedDict):
    kind: Kind
    id: int
    path: str
    name: str
    type: str
    index: NotRequired[float]


class Chosen3(TypedDict):
    name: NotRequired[str]
    index: NotRequired[float]


class MetadataEntry(TypedDict):
    key: str
    value: Any
    stored_as: NotRequired[Literal["float", "other"]]


class Target(TypedDict):
    kind: Kind
    id: int
    path: str
    name: str
    type: str


class WornSurfaces(TypedDict):
    index: int
    centre: list[float]
    material: Target | None


class Worn(TypedDict):
    kind: Kind
    id: int
    path: str
    name: str
    type: str
    surfaces: NotRequired[list[WornSurfaces]]


class Look(TypedDict):
    color: NotRequired[list[float]]
    roughness: NotRequired[float]
    use_roughness: NotRequired[bool]
    exposure: NotRequired[float]


class LayersClearcoat(TypedDict):
    color: NotRequired[list[float]]
    edge_color: NotRequired[list[float]]
    roughness: NotRequired[float]
    reflectivity: NotRequired[float]
    size: NotRequired[float]
    density: NotRequired[float]


class Layers(TypedDict):
    clearcoat: NotRequired[LayersClearcoat]
    flakes: NotRequired[LayersClearcoat]


class Light(TypedDict):
    on: bool
    intensity: float
    temperature: float
    use_temperature: bool
    color: list[float]
    glossy_color: list[float]


Camera = TypedDict("Camera", {
    "from": list[float],
    "at": list[float],
    "up": list[float],
    "projection": str,
    "fov_mode": Literal["Vertical", "Horizontal"],
    "fov": float,
    "ortho_size": float,
    "near": float,
    "far": float,
})


class CameraLook(TypedDict):
    depth_of_field: Literal["Off", "Stillframe", "Always"]
    focus_distance: float
    f_stop: float
    exposure: float
    iso_follows: bool
    iso: float


class BackplatesPlates(TypedDict):
    name: str
    visible: bool
    image: str


class Backplates(TypedDict):
    sceneplates_on: bool
    backplates_on: bool
    plates: list[BackplatesPlates]


class Clipping(TypedDict):
    enabled: bool
    position: list[float]
    normal: list[float]
    flipped: bool


class StoredStateSearch(TypedDict):
    method: str
    text: str


class StoredState(TypedDict):
    type: str
    item: NotRequired[Target]
    search: NotRequired[StoredStateSearch]
    value: str
    details: NotRequired[dict[str, Any]]


class Grouping(TypedDict):
    path: str | None
    index: NotRequired[int]
    groups: NotRequired[list[str]]


class Poses(TypedDict):
    name: str
    transform: Components


class NodeSpec(TypedDict):
    name: str
    type: Literal["group", "switch", "material_group"]
    parent: Target


class BranchSpec(TypedDict):
    name: str
    source: Target
    clone: bool
    transform: NotRequired[Components | Transform2]


class DiscardGroupSpec(TypedDict):
    name: str
    transform: Components | Transform2


class MaterialSpec(TypedDict):
    name: str
    type: str
    look: Look
    like: NotRequired[Target]


class ViewpointSpec(TypedDict):
    name: str
    camera: Camera


class AnnotationSpec(TypedDict):
    name: str
    text: str
    position: list[float]
    node: NotRequired[Target | None]


class VariantSetSpecStates(TypedDict):
    type: str
    item: Target
    value: str


class VariantSetSpec(TypedDict):
    name: str
    group: NotRequired[str | None]
    includes: NotRequired[list[Target]]
    states: list[VariantSetSpecStates]


class Mark(TypedDict):
    kind: Kind
    id: int
    name: str
    type: str
    parent: NotRequired[int]
    shape: NotRequired[str]
    contents: NotRequired[str]
    transform: NotRequired[Any]
    look: NotRequired[Any]
    crowded: NotRequired[bool]


class FieldsTextures(TypedDict):
    path: str
    missing: bool


class FieldsFamily(TypedDict):
    name: str
    size: int


class FieldsMaterialGroup(TypedDict):
    kind: Kind
    id: int
    path: str
    name: str
    type: str
    material: Target


class FieldsWears(TypedDict):
    id: int
    name: str


class FieldsExtent(TypedDict):
    box: list[float]
    exact: bool


class FieldsMesh(TypedDict):
    positions: str
    indices: str


class FieldsShellSurfaces(TypedDict):
    name: str
    centre: list[float]
    box: NotRequired[list[float] | None]


class FieldsTotals(TypedDict):
    nodes: int
    triangles: int


class FieldsClones(TypedDict):
    group: int
    count: int


class FieldsMetadata(TypedDict):
    key: str
    value: Any
    set: str


class FieldsTransformVariants(TypedDict):
    name: str
    translation: list[float]
    rotation: list[float]
    scale: list[float]


class FieldsReference(TypedDict):
    kind: str
    file: str
    state: str
    loaded: bool


class FieldsNote(TypedDict):
    name: str
    text: str
    position: list[float]
    node: Target | None


class FieldsVred(TypedDict):
    version: str
    year: str
    build_date: str
    unit_scale: float


class FieldsClips(TypedDict):
    name: str
    seconds: NotRequired[list[float]]


class FieldsStates(TypedDict):
    type: str
    target: str
    value: str | None
    valid: bool
    ids: list[int]


class FieldsUnseen(TypedDict):
    targets: list[str]
    all: bool
    is_empty: bool


class FieldsHazards(TypedDict):
    code: list[str]
    unlisted: list[str]
    certain: list[str]
    relative: list[str]


class SetName(TypedDict):
    op: Literal["set"]
    target: Target
    property: Literal["name"]
    before: str | None
    after: NotRequired[str | None]
    world: NotRequired[list[float]]


class SetVisible(TypedDict):
    op: Literal["set"]
    target: Target
    property: Literal["visible"]
    before: bool | None
    after: NotRequired[bool | None]
    world: NotRequired[list[float]]


class SetIsolated(TypedDict):
    op: Literal["set"]
    target: Target
    property: Literal["isolated"]
    before: bool | None
    after: NotRequired[bool | None]
    world: NotRequired[list[float]]


class SetTransform(TypedDict):
    op: Literal["set"]
    target: Target
    property: Literal["transform"]
    before: Components | Transform2 | None
    after: NotRequired[Components | Transform2 | None]
    world: NotRequired[list[float]]


class SetChosen(TypedDict):
    op: Literal["set"]
    target: Target
    property: Literal["chosen"]
    before: Literal["none", "all"] | Chosen2 | Chosen3 | None
    after: NotRequired[Literal["none", "all"] | Chosen2 | Chosen3 | None]
    world: NotRequired[list[float]]


class SetOwnTags(TypedDict):
    op: Literal["set"]
    target: Target
    property: Literal["own_tags"]
    before: list[str] | None
    after: NotRequired[list[str] | None]
    world: NotRequired[list[float]]


class SetOwnEntries(TypedDict):
    op: Literal["set"]
    target: Target
    property: Literal["own_entries"]
    before: list[MetadataEntry] | None
    after: NotRequired[list[MetadataEntry] | None]
    world: NotRequired[list[float]]


class SetMaterial(TypedDict):
    op: Literal["set"]
    target: Target
    property: Literal["material"]
    before: Worn | None
    after: NotRequired[Worn | None]
    world: NotRequired[list[float]]


class SetLook(TypedDict):
    op: Literal["set"]
    target: Target
    property: Literal["look"]
    before: Look | None
    after: NotRequired[Look | None]
    world: NotRequired[list[float]]


class SetLayers(TypedDict):
    op: Literal["set"]
    target: Target
    property: Literal["layers"]
    before: Layers | None
    after: NotRequired[Layers | None]
    world: NotRequired[list[float]]


class SetMembers(TypedDict):
    op: Literal["set"]
    target: Target
    property: Literal["members"]
    before: list[Target] | None
    after: NotRequired[list[Target] | None]
    world: NotRequired[list[float]]


class SetLight(TypedDict):
    op: Literal["set"]
    target: Target
    property: Literal["light"]
    before: Light | None
    after: NotRequired[Light | None]
    world: NotRequired[list[float]]


class SetCamera(TypedDict):
    op: Literal["set"]
    target: Target
    property: Literal["camera"]
    before: Camera | None
    after: NotRequired[Camera | None]
    world: NotRequired[list[float]]


class SetCameraLook(TypedDict):
    op: Literal["set"]
    target: Target
    property: Literal["camera_look"]
    before: NotRequired[CameraLook | None]
    after: NotRequired[CameraLook | None]
    world: NotRequired[list[float]]


class SetActiveCamera(TypedDict):
    op: Literal["set"]
    target: Target
    property: Literal["active_camera"]
    before: Target | None
    after: NotRequired[Target | None]
    world: NotRequired[list[float]]


class SetEnvironmentRotation(TypedDict):
    op: Literal["set"]
    target: Target
    property: Literal["environment_rotation"]
    before: NotRequired[list[float] | None]
    after: NotRequired[list[float] | None]
    world: NotRequired[list[float]]


class SetEnvironmentVisible(TypedDict):
    op: Literal["set"]
    target: Target
    property: Literal["environment_visible"]
    before: NotRequired[bool | None]
    after: NotRequired[bool | None]
    world: NotRequired[list[float]]


class SetBackplates(TypedDict):
    op: Literal["set"]
    target: Target
    property: Literal["backplates"]
    before: Backplates | None
    after: NotRequired[Backplates | None]
    world: NotRequired[list[float]]


class SetNoteText(TypedDict):
    op: Literal["set"]
    target: Target
    property: Literal["note_text"]
    before: str | None
    after: NotRequired[str | None]
    world: NotRequired[list[float]]


class SetNotePosition(TypedDict):
    op: Literal["set"]
    target: Target
    property: Literal["note_position"]
    before: list[float] | None
    after: NotRequired[list[float] | None]
    world: NotRequired[list[float]]


class SetNoteNodes(TypedDict):
    op: Literal["set"]
    target: Target
    property: Literal["note_nodes"]
    before: list[Target] | None
    after: NotRequired[list[Target] | None]
    world: NotRequired[list[float]]


class SetSelection(TypedDict):
    op: Literal["set"]
    target: Target
    property: Literal["selection"]
    before: list[Target] | None
    after: NotRequired[list[Target] | None]
    world: NotRequired[list[float]]


class SetClipping(TypedDict):
    op: Literal["set"]
    target: Target
    property: Literal["clipping"]
    before: Clipping | None
    after: NotRequired[Clipping | None]
    world: NotRequired[list[float]]


class SetVariantStates(TypedDict):
    op: Literal["set"]
    target: Target
    property: Literal["variant_states"]
    before: list[StoredState] | None
    after: NotRequired[list[StoredState] | None]
    world: NotRequired[list[float]]


class SetIncludes(TypedDict):
    op: Literal["set"]
    target: Target
    property: Literal["includes"]
    before: list[Target] | None
    after: NotRequired[list[Target] | None]
    world: NotRequired[list[float]]


class SetGrouping(TypedDict):
    op: Literal["set"]
    target: Target
    property: Literal["grouping"]
    before: Grouping | None
    after: NotRequired[Grouping | None]
    world: NotRequired[list[float]]


class SetPoses(TypedDict):
    op: Literal["set"]
    target: Target
    property: Literal["poses"]
    before: list[Poses] | None
    after: NotRequired[list[Poses] | None]
    world: NotRequired[list[float]]


SetEdit = SetName | SetVisible | SetIsolated | SetTransform | SetChosen | SetOwnTags | SetOwnEntries | SetMaterial | SetLook | SetLayers | SetMembers | SetLight | SetCamera | SetCameraLook | SetActiveCamera | SetEnvironmentRotation | SetEnvironmentVisible | SetBackplates | SetNoteText | SetNotePosition | SetNoteNodes | SetSelection | SetClipping | SetVariantStates | SetIncludes | SetGrouping | SetPoses


class Fields(TypedDict):
    shape: NotRequired[str]
    contents: NotRequired[str]
    lineage: list[Mark]
    name: str
    visible: bool
    isolated: bool
    transform: NotRequired[Components | Transform2]
    chosen: NotRequired[Literal["none", "all"] | Chosen2 | Chosen3]
    own_tags: list[str]
    own_entries: list[MetadataEntry]
    material: NotRequired[Worn]
    look: Look
    layers: Layers
    members: list[Target]
    light: NotRequired[Light]
    camera: Camera
    camera_look: NotRequired[CameraLook]
    active_camera: Target
    environment_rotation: NotRequired[list[float]]
    environment_visible: NotRequired[bool]
    backplates: Backplates
    note_text: str
    note_position: list[float]
    note_nodes: list[Target]
    selection: list[Target]
    clipping: Clipping
    variant_states: list[StoredState]
    includes: list[Target]
    grouping: Grouping
    poses: list[Poses]
    textures: list[FieldsTextures]
    used: bool
    node_count: int
    light_kind: NotRequired[str]
    choice: NotRequired[int]
    choices: NotRequired[list[str]]
    child_choices: NotRequired[list[Target]]
    parent: NotRequired[int]
    family: NotRequired[FieldsFamily]
    index: NotRequired[int]
    children: int
    world: list[float]
    parent_world: NotRequired[list[float]]
    shown: bool
    in_environment: bool
    holds_geometry: bool
    material_group: NotRequired[FieldsMaterialGroup]
    disabled: NotRequired[Literal[True]]
    wears: NotRequired[list[FieldsWears]]
    extent: NotRequired[FieldsExtent]
    own_extent: NotRequired[FieldsExtent]
    shown_box: NotRequired[list[float]]
    own_box: NotRequired[list[float]]
    object_box: NotRequired[list[float]]
    triangles: NotRequired[int]
    mesh: NotRequired[FieldsMesh]
    spread: NotRequired[list[float]]
    shell_surfaces: NotRequired[list[FieldsShellSurfaces]]
    totals: FieldsTotals
    surfaces: int
    clones: NotRequired[FieldsClones]
    shares_children: bool
    carried: list[int]
    tags: list[str]
    metadata: list[FieldsMetadata]
    transform_variants: NotRequired[list[FieldsTransformVariants]]
    reference: NotRequired[FieldsReference]
    note: FieldsNote
    vred: FieldsVred
    fingerprint: str
    sensor: list[float]
    clips: list[FieldsClips]
    read_only: bool
    window: list[int]
    root: Target
    group: NotRequired[str]
    states: list[FieldsStates]
    references: list[str]
    referenced_ids: list[int]
    definition: str
    has_script: bool
    unseen: FieldsUnseen
    hazards: FieldsHazards
    effects: list[SetEdit]
    adds_box: NotRequired[list[float]]


class CreateNode(TypedDict):
    state: NotRequired[dict[str, Any]]
    owns_group: NotRequired[int | bool]
    op: Literal["create"]
    target: Target
    creation: Literal["node"]
    spec: NotRequired[NodeSpec]
    world: NotRequired[list[float]]


class CreateBranch(TypedDict):
    state: NotRequired[dict[str, Any]]
    owns_group: NotRequired[int | bool]
    op: Literal["create"]
    target: Target
    creation: Literal["branch"]
    spec: NotRequired[BranchSpec]
    world: NotRequired[list[float]]


class CreateDiscardGroup(TypedDict):
    state: NotRequired[dict[str, Any]]
    owns_group: NotRequired[int | bool]
    op: Literal["create"]
    target: Target
    creation: Literal["discard_group"]
    spec: NotRequired[DiscardGroupSpec]
    world: NotRequired[list[float]]


class CreateMaterial(TypedDict):
    state: NotRequired[dict[str, Any]]
    owns_group: NotRequired[int | bool]
    op: Literal["create"]
    target: Target
    creation: Literal["material"]
    spec: NotRequired[MaterialSpec]
    world: NotRequired[list[float]]


class CreateViewpoint(TypedDict):
    state: NotRequired[dict[str, Any]]
    owns_group: NotRequired[int | bool]
    op: Literal["create"]
    target: Target
    creation: Literal["viewpoint"]
    spec: NotRequired[ViewpointSpec]
    world: NotRequired[list[float]]


class CreateAnnotation(TypedDict):
    state: NotRequired[dict[str, Any]]
    owns_group: NotRequired[int | bool]
    op: Literal["create"]
    target: Target
    creation: Literal["annotation"]
    spec: NotRequired[AnnotationSpec]
    world: NotRequired[list[float]]


class CreateVariantSet(TypedDict):
    state: NotRequired[dict[str, Any]]
    owns_group: NotRequired[int | bool]
    op: Literal["create"]
    target: Target
    creation: Literal["variant_set"]
    spec: NotRequired[VariantSetSpec]
    world: NotRequired[list[float]]


CreateEdit = CreateNode | CreateBranch | CreateDiscardGroup | CreateMaterial | CreateViewpoint | CreateAnnotation | CreateVariantSet


class RemoveEdit(TypedDict):
    state: NotRequired[dict[str, Any]]
    owns_group: NotRequired[int | bool]
    op: Literal["remove"]
    target: Target
    creation: Literal["node", "branch", "discard_group", "material", "viewpoint", "annotation", "variant_set"]


class Place(TypedDict):
    parent: Target
    index: NotRequired[int]
    follows: NotRequired[Target]
    precedes: NotRequired[Target]


MoveEdit = TypedDict("MoveEdit", {
    "op": Literal["move"],
    "target": Target,
    "from": Place,
    "to": Place,
    "keeps_world": NotRequired[bool],
})


Edit = SetEdit | CreateEdit | RemoveEdit | MoveEdit


class Execution(TypedDict):
    sets: list[Target]
    scripts: NotRequired[bool]
    defaults: NotRequired[bool]
    confirmed: list[str]


class ApplyArgs(TypedDict):
    label: str
    changes: list[Edit]
    execute: NotRequired[Execution]


class Applied(TypedDict):
    read_back: list[dict[str, Any]]
    side_effects: list[SetEdit]
    marks: NotRequired[list[Mark]]


class FollowedIdsArgs(TypedDict):
    epoch: str
    keys: list[str]


class FollowedIdsResult(TypedDict):
    ids: dict[str, int]


class SettleArgs(TypedDict):
    id: str


class Running(TypedDict):
    state: Literal["running"]


class ErrorAnswer(TypedDict):
    code: Literal["INVALID_ARGUMENTS", "UNKNOWN_TOOL", "GOAL_REQUIRED", "FLOW_NOT_FOUND", "NODE_NOT_FOUND", "AMBIGUOUS_NAME", "NOT_FOUND", "INSTANCE_REQUIRED", "INSTANCE_NOT_FOUND", "CONFLICT", "MUTATIONS_DISABLED", "SAVE_DISABLED", "LAUNCH_DISABLED", "PAUSED", "PERMISSION_DENIED", "PATH_NOT_ALLOWED", "CONFIRMATION_REQUIRED", "CONFIRMATION_INVALID", "LIMIT_EXCEEDED", "BRIDGE_UNREACHABLE", "AUTHENTICATION_FAILED", "REQUEST_TIMEOUT", "UNSUPPORTED_OPERATION", "VRED_ERROR", "NOT_VERIFIED", "CANCELLED", "STORAGE_ERROR", "INTERNAL_ERROR"]
    message: str
    details: dict[str, Any]


class DoneAnswer(TypedDict):
    result: NotRequired[Applied]
    error: NotRequired[ErrorAnswer]


class Done(TypedDict):
    state: Literal["done"]
    succeeded: bool
    answer: DoneAnswer | None


SettleResult = Running | Done


class ExtensionArgs(TypedDict):
    file: str
    revision: NotRequired[str]
    arguments: dict[str, Any]


class ExtensionResult(TypedDict):
    result: Any


class CheckFilesArgs(TypedDict):
    action: Literal["save", "load", "import", "export", "show"]
    paths: NotRequired[list[str]]


class CheckFilesResultFiles(TypedDict):
    path: str
    exists: bool
    references: list[str]


class CheckFilesResult(TypedDict):
    files: list[CheckFilesResultFiles]


class SaveArgs(TypedDict):
    path: str
    overwrite: bool


class SaveResult(TypedDict):
    path: str
    bytes: int
    note: NotRequired[str]


class CopySceneArgs(TypedDict):
    id: str
    targets: list[Target]


class Renaming(TypedDict):
    before: str
    after: str


class CopySceneResult(TypedDict):
    path: str
    keys: list[str]
    digests: dict[str, str]
    fingerprint: str
    looks_saved: bool
    renamed: NotRequired[Renaming]


class ExportArgs(TypedDict):
    path: str
    overwrite: bool
    nodes: list[Target]


class Written(TypedDict):
    path: str
    bytes: int


class ImportArgs(TypedDict):
    paths: list[str]
    parent: NotRequired[Target]


class ImportedFile(TypedDict):
    file: str
    unique_path: str


class FailedFile(TypedDict):
    file: str
    reason: str


class ImportResult(TypedDict):
    imported: list[ImportedFile]
    failed: list[FailedFile]
    verified: bool
    created: list[CreateEdit]
    marks: list[Mark]


class FindInputArgs(TypedDict):
    path: str
    name: str
    key: str
    action: NotRequired[Literal["import", "show"]]


class UploadArgs(TypedDict):
    path: str
    name: str
    key: str
    action: NotRequired[Literal["import", "show"]]
    offset: int
    data: str


class LoadArgs(TypedDict):
    path: str


LoadResult = LoadArgs


class NewSceneArgs(TypedDict):
    pass


NewSceneResult = NewSceneArgs


class OptimizeArgs(TypedDict):
    stem: str
    empty_groups: list[Target]
    merge_materials: bool
    share_geometry: bool
    tessellation: NotRequired[list[float]]


class SafetyCopy(TypedDict):
    path: str
    bytes: int


class OptimizeResult(TypedDict):
    safety_copy: SafetyCopy


ScreenshotArgs = NewSceneArgs


class PictureSubjectBorderline(TypedDict):
    target: Target
    world: list[float]


class PictureSubjectWithoutMesh(TypedDict):
    count: int
    examples: list[str]


class PictureSubject(TypedDict):
    in_view: bool
    borderline: list[PictureSubjectBorderline]
    may_be_clipped: NotRequired[bool]
    without_mesh: NotRequired[PictureSubjectWithoutMesh]


class ScreenshotResult(TypedDict):
    image: str
    camera: Camera
    subject: PictureSubject


class RenderOrder(TypedDict):
    renderer: NotRequired[Literal["opengl", "vulkan", "cpu_raytracing", "gpu_raytracing", "raytracing"]]
    samples: NotRequired[int]
    denoise: NotRequired[bool]
    time_limit_s: NotRequired[int]
    global_illumination: NotRequired[bool]
    exr: NotRequired[bool]
    alpha: NotRequired[bool]
    passes: NotRequired[list[str]]


class PictureArgsView(TypedDict):
    viewpoint: NotRequired[Target]
    camera: NotRequired[Target]
    pose: NotRequired[Camera]
    look: NotRequired[CameraLook]


class SetupEdits(TypedDict):
    changes: list[Edit]
    execute: NotRequired[Execution]


class ClipFrame(TypedDict):
    clip: str
    frame: float


class PictureArgs(TypedDict):
    width: int
    height: int
    dpi: NotRequired[float]
    render: NotRequired[RenderOrder]
    view: NotRequired[PictureArgsView]
    execute: NotRequired[Execution]
    setup: NotRequired[list[SetupEdits]]
    animation: NotRequired[ClipFrame]
    changes: NotRequired[list[SetEdit]]
    report_changes: NotRequired[bool]
    fingerprint: NotRequired[bool]


class PictureCheckResult(TypedDict):
    renderer: str | None
    seconds: float | None


class PictureFile(TypedDict):
    name: str
    path: str
    size: int


class SavedView(TypedDict):
    camera: Camera
    camera_look: CameraLook | None


class TakenPicture(TypedDict):
    camera: Camera
    subject: PictureSubject
    folder: str
    files: list[PictureFile]
    unseen_sets: NotRequired[list[int]]
    fingerprint: NotRequired[str]
    definitions: NotRequired[list[str]]
    saved_view: NotRequired[SavedView]
    is_fingerprint_reused: NotRequired[bool]
    changes: NotRequired[list[SetEdit]]


class PicturePending(TypedDict):
    has_started: bool


PictureResult = TakenPicture | PicturePending


PictureStatusArgs = SettleArgs


PictureStatusResult = TakenPicture | PicturePending


class PicturePieceArgs(TypedDict):
    id: str
    name: str
    offset: int


class PicturePieceResult(TypedDict):
    data: str


class PictureEndArgs(TypedDict):
    id: str
    keep_result: NotRequired[bool]


class PictureEndResult(TypedDict):
    was_waiting: bool


class ClippingSideArgs(TypedDict):
    flipped: bool


class ClippingSideResult(TypedDict):
    kept: int | None


class Where(TypedDict):
    names: NotRequired[list[str]]
    match: NotRequired[Literal["contains", "exact", "wildcard"]]
    under: NotRequired[str]
    type: NotRequired[str]
    material: NotRequired[str]
    any_choice: NotRequired[bool]
    tag: NotRequired[str]
    metadata: NotRequired[str]
    outside: NotRequired[list[str]]


class QueryThrough(TypedDict):
    names: list[str]
    paths: list[str]


class QueryParts(TypedDict):
    offset: NotRequired[int]
    limit: NotRequired[int]


FieldName = Literal["shape", "contents", "lineage", "name", "visible", "isolated", "transform", "chosen", "own_tags", "own_entries", "material", "look", "layers", "members", "light", "camera", "camera_look", "active_camera", "environment_rotation", "environment_visible", "backplates", "note_text", "note_position", "note_nodes", "selection", "clipping", "variant_states", "includes", "grouping", "poses", "textures", "used", "node_count", "light_kind", "choice", "choices", "child_choices", "parent", "family", "index", "children", "world", "parent_world", "shown", "in_environment", "holds_geometry", "material_group", "disabled", "wears", "extent", "own_extent", "shown_box", "own_box", "object_box", "triangles", "mesh", "spread", "shell_surfaces", "totals", "surfaces", "clones", "shares_children", "carried", "tags", "metadata", "transform_variants", "reference", "note", "vred", "fingerprint", "sensor", "clips", "read_only", "window", "root", "group", "states", "references", "referenced_ids", "definition", "has_script", "unseen", "hazards", "effects", "adds_box"]


class Pin(TypedDict):
    id: int
    type: str


Query = TypedDict("Query", {
    "from": Literal["scene", "nodes", "selection", "mirrored", "discarded", "lights", "references", "materials", "selected_materials", "environment", "cameras", "active_camera", "viewpoints", "annotations", "sceneplates", "variant_sets"],
    "refs": NotRequired[list[str]],
    "discarded_too": NotRequired[bool],
    "paths": NotRequired[list[str]],
    "where": NotRequired[Where],
    "targets": NotRequired[list[Target]],
    "through": NotRequired[QueryThrough],
    "named": NotRequired[list[str]],
    "optional": NotRequired[bool],
    "parts": NotRequired[QueryParts],
    "expand": NotRequired[Literal["subtree", "tree", "shown", "ancestors", "surroundings", "materials", "worn_materials", "pieces", "carriers", "meshes_above_parts"]],
    "whole_shells": NotRequired[bool],
    "along": NotRequired[list[list[float]]],
    "within": NotRequired[list[list[list[float]]]],
    "without": NotRequired[list[int]],
    "depth": NotRequired[int],
    "path_depth": NotRequired[int],
    "pathless": NotRequired[bool],
    "fields": NotRequired[list[FieldName]],
    "max_triangles": NotRequired[int],
    "max_rows": NotRequired[int],
    "offset": NotRequired[int],
    "limit": NotRequired[int],
    "pinned": NotRequired[dict[str, Pin]],
    "follow": NotRequired[bool],
    "trace": NotRequired[bool],
    "kinship": NotRequired[bool],
})


class RecordedSlot1(TypedDict):
    target: Target
    property: Literal["name", "visible", "isolated", "transform", "chosen", "own_tags", "own_entries", "material", "look", "layers", "members", "light", "camera", "camera_look", "active_camera", "environment_rotation", "environment_visible", "backplates", "note_text", "note_position", "note_nodes", "selection", "clipping", "variant_states", "includes", "grouping", "poses"]


class RecordedSlot2(TypedDict):
    target: Target
    creation: Literal["node", "branch", "discard_group", "material", "viewpoint", "annotation", "variant_set"]


class RecordedSlot3(TypedDict):
    target: Target
    place: Literal[True]


RecordedSlot = RecordedSlot1 | RecordedSlot2 | RecordedSlot3


class ValuesQuery(TypedDict):
    slots: list[RecordedSlot]


class StagedReadArgs(TypedDict):
    execute: NotRequired[Execution]
    setup: NotRequired[list[SetupEdits]]
    queries: dict[str, Query | ValuesQuery]


class Resolved(TypedDict):
    nodes: dict[str, Pin]
    matches: NotRequired[list[list[int | str]]]


class Table(TypedDict):
    total: int
    rows: list[Any]
    refusal: NotRequired[str]
    resolved: NotRequired[Resolved]
    parents: NotRequired[list[list[int]]]


StagedReadResult = dict[str, Table]


class AskArgs(TypedDict):
    id: str
    subject: str
    epoch: str
    flow: NotRequired[str]
    caller: str
    goal: NotRequired[str]
    summary: str
    reasons: list[str]


class ArtistAnswer(TypedDict):
    state: Literal["open", "yes", "no", "lapsed", "void", "withdrawn", "no_window"]
    seconds_left: int
    is_new_no: bool


class QuestionStatusArgs(TypedDict):
    id: str
    wait_ms: float


QuestionWithdrawArgs = SettleArgs


QuestionWithdrawResult = NewSceneArgs


ReadArgs = dict[str, Query | ValuesQuery]


ReadResult = dict[str, Table]


SelftestArgs = NewSceneArgs


CheckStatus = Literal["passed", "failed", "noted", "not_run"]


class Check(TypedDict):
    name: str
    status: CheckStatus
    detail: NotRequired[str | None]
    quirk: NotRequired[str | None]
    found: NotRequired[bool]


class SelftestResultScreenshot(TypedDict):
    width: int
    height: int
    image: str


class SelftestResult(TypedDict):
    checks: list[Check]
    screenshot: SelftestResultScreenshot | None


class SelftestEditsArgs(TypedDict):
    files: bool


class SelftestEditsResultPicturesValue(TypedDict):
    width: int
    height: int
    shown: str
    hidden: str
    share: float


class SelftestEditsResult(TypedDict):
    checks: list[Check]
    pictures: dict[str, SelftestEditsResultPicturesValue]


class TryVariantSetsArgs(TypedDict):
    executions: list[Execution]


class TryVariantSetsResultOutcomes(TypedDict):
    type: str
    item: Target
    values: list[str]


class TryVariantSetsResult(TypedDict):
    outcomes: list[list[TryVariantSetsResultOutcomes]]


Handlers = TypedDict("Handlers", {
    "apply": Callable[[ApplyArgs, Settings], Outcome[Applied]],
    "followed_ids": Callable[[FollowedIdsArgs, Settings], Outcome[FollowedIdsResult]],
    "extension_read": Callable[[ExtensionArgs, Settings], Outcome[ExtensionResult]],
    "extension": Callable[[ExtensionArgs, Settings], Outcome[ExtensionResult]],
    "check_files": Callable[[CheckFilesArgs, Settings], Outcome[CheckFilesResult]],
    "save": Callable[[SaveArgs, Settings], Outcome[SaveResult]],
    "copy_scene": Callable[[CopySceneArgs, Settings], Outcome[CopySceneResult]],
    "export": Callable[[ExportArgs, Settings], Outcome[Written]],
    "import": Callable[[ImportArgs, Settings], Outcome[ImportResult]],
    "find_input": Callable[[FindInputArgs, Settings], Outcome[Written]],
    "upload": Callable[[UploadArgs, Settings], Outcome[Written]],
    "load": Callable[[LoadArgs, Settings], Outcome[LoadResult]],
    "new_scene": Callable[[NewSceneArgs, Settings], Outcome[NewSceneResult]],
    "optimize": Callable[[OptimizeArgs, Settings], Outcome[OptimizeResult]],
    "screenshot": Callable[[ScreenshotArgs, Settings], Outcome[ScreenshotResult]],
    "picture_check": Callable[[PictureArgs, Settings], Outcome[PictureCheckResult]],
    "picture": Callable[[PictureArgs, Settings], Outcome[PictureResult]],
    "clipping_side": Callable[[ClippingSideArgs, Settings], Outcome[ClippingSideResult]],
    "staged_read": Callable[[StagedReadArgs, Settings], Outcome[StagedReadResult]],
    "read": Callable[[ReadArgs, Settings], Outcome[ReadResult]],
    "selftest": Callable[[SelftestArgs, Settings], Outcome[SelftestResult]],
    "selftest_edits": Callable[[SelftestEditsArgs, Settings], Outcome[SelftestEditsResult]],
    "try_variant_sets": Callable[[TryVariantSetsArgs, Settings], Outcome[TryVariantSetsResult]],
})


class Flags(NamedTuple):
    mutates: bool = False
    uses_files: bool = False
    repeatable: bool = False
    replaces_scene: bool = False


FLAGS = {
    "apply": Flags(mutates=True),
    "followed_ids": Flags(repeatable=True),
    "extension_read": Flags(repeatable=True),
    "extension": Flags(mutates=True),
    "check_files": Flags(uses_files=True, repeatable=True),
    "save": Flags(uses_files=True),
    "copy_scene": Flags(mutates=True),
    "export": Flags(uses_files=True),
    "import": Flags(mutates=True),
    "find_input": Flags(repeatable=True),
    "upload": Flags(mutates=True),
    "load": Flags(mutates=True, uses_files=True, replaces_scene=True),
    "new_scene": Flags(mutates=True, uses_files=True, replaces_scene=True),
    "optimize": Flags(mutates=True, uses_files=True),
    "screenshot": Flags(repeatable=True),
    "picture_check": Flags(repeatable=True),
    "picture": Flags(mutates=True),
    "clipping_side": Flags(mutates=True, repeatable=True),
    "staged_read": Flags(mutates=True, repeatable=True),
    "read": Flags(repeatable=True),
    "selftest": Flags(repeatable=True),
    "selftest_edits": Flags(mutates=True),
    "try_variant_sets": Flags(mutates=True, repeatable=True),
}
