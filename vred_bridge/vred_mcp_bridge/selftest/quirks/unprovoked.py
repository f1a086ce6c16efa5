"""What cannot be tried from inside VRED without risk to the artist's scene."""

from . import unprovoked

SAVING = ("a save could change which file the open scene belongs to", "use save_scene_as")
NEEDS_PROCESS = "it shows only when another VRED process starts or ends"

unprovoked("save-keeps-file-name", "Does the scene keep its old file after saveFile to another?", *SAVING)
unprovoked("save-unsignalled", "Does saveFile end without the signal projectSaved?", *SAVING)
unprovoked(
    "file-calls-show-dialog",
    "Does saving, loading or starting a new scene open a modal dialog?",
    "these calls would replace or rename the open scene",
    "use save_scene_as or load_scene",
)
unprovoked(
    "saving-nodes-renames-scene",
    "Does saveNodes make its file the open scene's own?",
    "it could rename the open scene",
    "use optimize_scene or render on workers",
)
unprovoked(
    "saving-nodes-clears-modified",
    "Does saveNodes clear the mark of unsaved edits?",
    "it could hide that edits are unsaved",
    "render an edited scene on workers",
)
unprovoked(
    "copy-drops-variant-sets",
    "Does a copy that saveNodes writes lack the variant sets?",
    "the copy would have to be loaded; a render on workers does that, and fails if they are missing",
)
unprovoked(
    "save-overwrites-references",
    "Does a save also overwrite the files of edited smart references?",
    "it could overwrite the studio's files",
)
unprovoked(
    "minimised-stops-timers",
    "Do Qt's timers stop while VRED is minimised?",
    "it would take VRED's window away; minimise it yourself, and run `vred-mcp doctor`",
)
unprovoked(
    "clip-reset-keeps-pose",
    "Does resetting a clip leave what it moved where it is?",
    "a clip made for it could not be removed, and the scene's own may run scripts",
    "render a film of a clip",
)
unprovoked("plugins-load-before-scene", "Do plug-ins load before there is a scene?", NEEDS_PROCESS)
unprovoked("failed-load-skips-postpython", "Is -postpython skipped after a failed load?", NEEDS_PROCESS)
unprovoked("hidden-vred-skips-plugins", "Does VRED load no plug-ins with -hide_gui?", NEEDS_PROCESS)
unprovoked("quitting-asks", "Does terminateVred ask a question first?", NEEDS_PROCESS)
