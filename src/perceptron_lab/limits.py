"""The sizes past which input is refused."""

ROWS = 1_000_000
FEATURES = 1_000
CELLS = 20_000_000  # rows × features
FILE_BYTES = 500_000_000
MAGNITUDE = 1e30  # of any number given: squares and their sums then stay finite
HIDDEN_LAYERS = 8
WEIGHTS = 10_000
CLASSES = 50
KERNEL_ROWS = 1_000
SURFACE_WEIGHTS = 20
STEPS = 10**15
EDITS = 1_000
EDITABLE_CELLS = 20_000  # every edit keeps its own copy of the data
SAVED_CELLS = 2_000_000
SAVED_VALUES = 4_000_000  # with held-out rows and edits; counted by their commas
SAVED_BYTES = 60_000_000
