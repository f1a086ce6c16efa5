"""Copy this file into `extensions` in the bridge's home folder, on VRED's machine."""

OPERATION = {
    "name": "tag_nodes",
    "description": "Adds a tag to nodes. Use it to mark parts, so that a filter by tag finds them.",
    "phrases": ["label these parts for the supplier", "mark it as approved"],
    "effect": "edit",
    "parameters": {
        "type": "object",
        "properties": {
            "unique_paths": {
                "type": "array",
                "items": {"type": "string"},
                "minItems": 1,
                "description": "Unique paths, as find_nodes gives them",
            },
            "tag": {"type": "string", "minLength": 1},
        },
        "required": ["unique_paths", "tag"],
    },
}


def run(unique_paths: list[str], tag: str) -> dict[str, int]:
    # VRED's services are built-in names here, as in its Terminal.
    nodes = [vrNodeService.findNodeWithUniquePath(path) for path in unique_paths]  # noqa: F821
    missing = [path for path, node in zip(unique_paths, nodes, strict=True) if not node.isValid()]
    if missing:
        raise LookupError(f"No node is at {missing[0]}, so nothing was tagged.")
    vrMetadataService.addTags(nodes, [tag])  # noqa: F821
    return {"tagged": len(nodes)}
