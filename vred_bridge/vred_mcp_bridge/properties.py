"""The one table of everything that an edit can set. The server's `properties.ts` has the same rows."""

from .editable import backdrops, cameras, lights, materials, metadata, nodes, review_aids, variants
from .editable.rows import Property

PROPERTIES: dict[str, Property] = {
    **nodes.PROPERTIES,
    **metadata.PROPERTIES,
    **materials.PROPERTIES,
    **lights.PROPERTIES,
    **cameras.PROPERTIES,
    **backdrops.PROPERTIES,
    **review_aids.PROPERTIES,
    **variants.PROPERTIES,
}
