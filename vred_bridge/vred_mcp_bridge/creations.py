"""The one table of what the product creates, and removes again while it is untouched."""

from .editable import branches, cameras, materials, nodes, review_aids, variants
from .editable.rows import Creation

CREATIONS: dict[str, Creation] = {
    **nodes.CREATIONS,
    **branches.CREATIONS,
    **materials.CREATIONS,
    **cameras.CREATIONS,
    **review_aids.CREATIONS,
    **variants.CREATIONS,
}
