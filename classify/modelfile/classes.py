"""The classes that a model file may hold, under the names that it uses for them.

These names and the classes' public attributes are the file's format. To change either, raise `FORMAT_VERSION` and
add a step to `classify.modelfile.upgrades`.
"""

from classify.registry import CLASSIFIERS, FEATURES

ARRAY_KINDS = "biufU"  # never "O": an array of objects is an array of pointers
SPARSE_LAYOUTS = ("csr_array", "csr_matrix", "csc_array", "csc_matrix")
_PARTS = {
    "recipe": "classify.methods:Recipe",
    "kernel": "classify.classifiers.kernels:Kernel",
    "model": "classify.model:Model",
    "scorer": "classify.parts.scorers:Scorer",
    "scorer/linear": "classify.parts.scorers:LinearScorer",
    "novelty": "classify.parts.novelty:NoveltyModel",
    "novelty/relevance": "classify.parts.novelty:RelevanceModel",
    "calibration/multilabel": "classify.parts.multilabel:MultilabelCalibration",
    "calibration": "classify.parts.calibration:Calibration",
    "rejection": "classify.parts.rejection:Rejection",
    "explainer/linear": "classify.parts.explanation:LinearExplainer",
    "explainer/occlusion": "classify.parts.explanation:OcclusionExplainer",
}


def stored_classes() -> dict[str, str]:
    """Each name's "module:Class": the parts of a model, and every registered scheme and classifier."""
    methods = [*FEATURES.values(), *CLASSIFIERS.values()]
    return _PARTS | {f"{method.role}/{method.name}": method.location for method in methods}
