"""vrOptimize."""

from ..model import Mesh, Node
from ..session import session
from .strict import Module
from .v1 import Pointer


class vrOptimize(Module):
    def shareGeometries(self, root_node: Pointer) -> None:
        firsts: dict[str, Mesh] = {}
        for node in root_node._item.walk() if isinstance(root_node._item, Node) else []:
            if (mesh := node.props.mesh) is not None:
                shared = firsts.setdefault(repr([list(mesh.points), list(mesh.faces), mesh.solid]), mesh)
                if shared is not mesh:
                    session.scene.set(node.props, "mesh", shared)
