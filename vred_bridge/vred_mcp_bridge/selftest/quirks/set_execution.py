"""What executing a variant set does."""

from ...variant_model import ISOLATING, RELATIVE
from ...variants import create_variant_set
from ...vred import kernel, vrVariantSets
from ..probes import SCRIPT, require_service, runs_script, service_set
from ..scratch import Scratch
from . import probe


@probe("variant-state-missing", "Does vrVariantStates lack a name that the bridge looks for?")
def variant_state_missing(_: Scratch) -> bool:
    require_service()
    states = getattr(kernel, "vrVariantStates", None)
    return not all(hasattr(states, name) for name in (*RELATIVE, *ISOLATING))


@probe("state-texts-differ", "Is the text of vrVariantStates.Enable anything but !Enable?")
def state_texts_differ(_: Scratch) -> bool:
    require_service()
    return getattr(getattr(kernel, "vrVariantStates", None), "Enable", "!Enable") != "!Enable"


@probe("set-references-unlisted", "Are the sets that a set refers to missing from its children?")
def set_references_unlisted(scratch: Scratch) -> bool:
    outer, inner = service_set(scratch, "outer"), service_set(scratch, "inner")
    outer.node.addReference(inner.node)
    return [each.getObjectId() for each in outer.references()] != [inner.getObjectId()]


@probe("referenced-scripts-always-run", "Does a referenced set's script run despite the no-scripts flag?")
def referenced_scripts_always_run(scratch: Scratch) -> bool:
    outer, inner = service_set(scratch, "outer"), service_set(scratch, "inner")
    inner.node.setScript(SCRIPT)
    outer.node.addReference(inner.node)
    return runs_script(outer, scripts=False)


@probe("add-script-appends", "Does addScript add to a set's script, and not replace it?")
def add_script_appends(scratch: Scratch) -> bool:
    name = create_variant_set(scratch.name("set"), None, []).getName()
    for script in ("# first", "# second"):
        vrVariantSets.getVariantSet(name).addScript(script)
    return "# first" in vrVariantSets.getVariantSet(name).getScript()
