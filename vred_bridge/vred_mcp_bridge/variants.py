"""Variant sets, through vrVariantService where VRED has it and the v1 modules elsewhere."""

from .vred import vrVariantService

if vrVariantService is None:
    from .variants_v1 import all_variant_sets, create_variant_set, group_paths
else:
    from .variants_v2 import all_variant_sets, create_variant_set, group_paths

VARIANT_API = "v1" if vrVariantService is None else "v2"

__all__ = ["VARIANT_API", "all_variant_sets", "count_variant_groups", "create_variant_set", "group_paths"]


def count_variant_groups() -> int:
    return len(group_paths())
