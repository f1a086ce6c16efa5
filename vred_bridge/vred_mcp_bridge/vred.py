"""VRED's names, gathered in one place. They exist only inside VRED, so they have no static types."""

import builtins
from importlib import import_module
from typing import Any

kernel: Any = import_module("vrKernelServices")
qt: Any = import_module("PySide6.QtGui")
qt_core: Any = import_module("PySide6.QtCore")

vrAnimWidgets: Any = import_module("vrAnimWidgets")
vrClippingModule: Any = import_module("vrClippingModule")
vrController: Any = import_module("vrController")
vrFileIO: Any = import_module("vrFileIO")
vrMaterialPtr: Any = import_module("vrMaterialPtr")
vrMovieExport: Any = import_module("vrMovieExport")
vrNodePtr: Any = import_module("vrNodePtr")
# source: EduardtAlbergII/vred-python-typings vrOSGTypes.pyi
vrOSGTypes: Any = import_module("vrOSGTypes")
vrOptimize: Any = import_module("vrOptimize")
vrOSGWidget: Any = import_module("vrOSGWidget")
vrRenderSettings: Any = import_module("vrRenderSettings")
vrVariants: Any = import_module("vrVariants")
vrVariantSets: Any = import_module("vrVariantSets")

# Importing a service from vrKernelServices yields its class before 2027.2; the instances are builtins.
_services: Any = builtins
vrAnnotationService: Any = _services.vrAnnotationService
vrCameraService: Any = _services.vrCameraService
vrFileIOService: Any = _services.vrFileIOService
vrImageService: Any = _services.vrImageService
vrGeometryService: Any = _services.vrGeometryService
vrLightService: Any = _services.vrLightService
vrMaterialService: Any = _services.vrMaterialService
vrMetadataService: Any = _services.vrMetadataService
vrNodeService: Any = _services.vrNodeService
vrObjectService: Any = _services.vrObjectService
vrReferenceService: Any = _services.vrReferenceService
vrScenegraphService: Any = _services.vrScenegraphService
vrSceneplateService: Any = _services.vrSceneplateService
vrUndoService: Any = _services.vrUndoService
vrGPUService: Any = getattr(_services, "vrGPUService", None)
vrRenderSettingsService: Any = getattr(_services, "vrRenderSettingsService", None)
vrVariantService: Any = getattr(_services, "vrVariantService", None)
