# The dialog and the panel in VRED, on real Qt with no screen.
conda_install qt python=3.13 pyside6
VRED_PYTHON=$PWD/.tools/qt/bin/python npm run test:system -- tests/system/window.test.ts
