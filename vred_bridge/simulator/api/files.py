"""vrFileIOService."""

import copy
import itertools
from contextlib import suppress
from pathlib import Path

from .. import storage
from ..lifetime import lifetime
from ..long_calls import take_time
from ..model import Node
from ..quirks import Quirk
from ..scene import Scene
from ..session import Signal, session
from ..window import window
from .enums import JobState
from .nodes import vrdNode
from .objects import item_or, unwrap, wrap
from .strict import Service

_SUPPORTED = (".vpb", ".vpe", ".vpf", ".osb", ".obj", ".fbx", ".stl", ".jt", ".stp", ".step", ".wire", ".py")
_JOB_FRAMES = 3

IMPORT_NAMES_NO_NODE = Quirk("import-names-no-node")
IMPORT_IS_ITS_OWN_JOB = Quirk("import-is-its-own-job")
IMPORT_END_UNSIGNALLED = Quirk("import-end-unsignalled")
EXPORT_ENDS_LATER = Quirk("export-ends-later")
SAVING_NODES_RENAMES_SCENE = Quirk("saving-nodes-renames-scene")
SAVING_NODES_CLEARS_MARK = Quirk("saving-nodes-clears-modified")
EXPORT_UNSIGNALLED = Quirk("export-unsignalled")
SAVE_KEEPS_FILE_NAME = Quirk("save-keeps-file-name")
SAVE_UNSIGNALLED = Quirk("save-unsignalled")
FILE_CALLS_SHOW_DIALOG = Quirk("file-calls-show-dialog")
NO_GLTF_IMPORT = Quirk("no-gltf-import", is_refused=True)
COPY_DROPS_VARIANT_SETS = Quirk("copy-drops-variant-sets", is_refused=True)
SAVE_OVERWRITES_REFERENCES = Quirk("save-overwrites-references")


def is_cancelled() -> bool:
    return bool(FILE_CALLS_SHOW_DIALOG) and not window.run_dialog()


def open_file(file: str) -> bool:
    take_time(lifetime.load_seconds)
    try:
        scene = storage.load(Path(file))
    except (OSError, ValueError):
        session.project_loaded.emit(file, False)
        return False
    session.replace_scene(scene, file)
    return True


def merge_file(file: str, parent: Node) -> Node:
    """Add a file's model and materials to the open scene, under one new node."""
    content = storage.load(Path(file)).content()
    scene, top = session.scene, Node("transform", Path(file).name).add(*content)
    nodes = top.walk()
    for node in nodes:
        node.cached_world = node.cached_box = None
    scene.add_materials(storage.materials_of(nodes))
    scene.attach(parent, top)
    for twin in (node.twin(True) for node in nodes):
        if twin.in_editor:
            scene.attach(scene.camera_root if twin.kind == "camera" else scene.light_root, twin)
    return top


class vrFileIOService(Service):
    def __init__(self) -> None:
        self.newScene = session.new_scene
        self.projectLoadFinished = session.project_loaded
        self.projectSaved = Signal()
        self.exportedFile = Signal()
        self.importFinished = Signal()
        self.fileAddedToScene = Signal()
        self.fileLoadingFailed = Signal()
        self.fileConversionFailed = Signal()
        self.fileLoadingFinished = Signal()
        self._ids = itertools.count(1)
        self._imports: dict[int, int] = {}

    def getFileName(self) -> str:
        return session.file_name

    def isReadOnly(self) -> bool:
        return False

    def isSupportedFile(self, file: str) -> bool:
        return file.lower().endswith(_SUPPORTED if NO_GLTF_IMPORT else (*_SUPPORTED, ".gltf", ".glb"))

    def getImageWriteFilter(self) -> str:
        return "*.png"

    def newFile(self) -> None:
        if not is_cancelled():
            session.replace_scene(Scene().finish())

    def saveFile(self, file: str) -> bool:
        """In the Terminal it counts as the artist's Save As, whose outcome is not in doubt."""
        if is_cancelled():
            return False
        try:
            storage.save(session.scene, Path(file))
            for node in session.scene.nodes() if SAVE_OVERWRITES_REFERENCES else []:
                if node.kind == "reference" and wrap(node).hasSmartReference() and wrap(node).isChanged():
                    storage.export(node.children, Path(node.props.path))
        except OSError:
            return False
        if session.is_in_terminal or not SAVE_KEEPS_FILE_NAME:
            session.file_name = file
        if session.is_in_terminal or not SAVE_UNSIGNALLED:
            self.projectSaved.emit(file)
        return True

    # source: Vperezmunoz/Vred, skills/vred-python-api/data/19.2/blocks/vrFileIOService.txt
    def saveNodes(
        self, file: str, nodes: list[vrdNode], includeEnvironmentGeometries: bool, filterBSides: bool = False
    ) -> bool:
        try:
            if unwrap(nodes) == [session.scene.root]:
                scene = copy.copy(session.scene)
                if COPY_DROPS_VARIANT_SETS:
                    scene.set_root = Scene().set_root
                storage.save(scene, Path(file))
            else:
                storage.export(unwrap(nodes), Path(file))
        except OSError:
            return False
        if SAVING_NODES_CLEARS_MARK and window.main:
            window.main.setWindowTitle(window.main.windowTitle().replace("*", ""))
        if SAVING_NODES_RENAMES_SCENE:
            session.file_name = file
        return True

    def exportNodes(self, file: str, nodes: list[vrdNode], synchronousConversion: bool = False) -> int:
        def write() -> None:
            with suppress(OSError):  # VRED returns no outcome, so a caller must look for the file.
                storage.export(unwrap(nodes), Path(file))
            if not EXPORT_UNSIGNALLED:
                self.exportedFile.emit(file)

        if synchronousConversion and not EXPORT_ENDS_LATER:
            write()
            return 0
        session.later(_JOB_FRAMES, write)
        return next(self._ids)

    def importFiles(self, files: list[str], parent: vrdNode) -> int:
        import_id = next(self._ids)

        def run() -> None:
            for file in files:
                job = import_id if IMPORT_IS_ITS_OWN_JOB else next(self._ids)
                if not IMPORT_IS_ITS_OWN_JOB:
                    self._imports[job] = import_id
                try:
                    node = merge_file(file, item_or(parent, session.scene.root))
                except (OSError, ValueError) as error:
                    self.fileLoadingFailed.emit(job, file, str(error))
                    self.fileLoadingFinished.emit(job, file, JobState["kFailed"])
                else:
                    if not IMPORT_NAMES_NO_NODE:
                        self.fileAddedToScene.emit(job, file, wrap(node))
                    self.fileLoadingFinished.emit(job, file, JobState[session.import_state])
            if not IMPORT_END_UNSIGNALLED:
                self.importFinished.emit(import_id, 0.0)

        session.later(_JOB_FRAMES, run)
        return import_id

    def jobBelongsToImport(self, job_id: int, import_id: int) -> bool:
        return self._imports.get(job_id) == import_id
