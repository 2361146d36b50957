"""The training loop, which is written out as Python from a learner's formulas, and then run.

`trainer` is the way in. `loop`, `step_source` and `update_source` write the source, and `compiling`
turns it into machine code for a long run. To learn what a rule does, read `rules` instead.
"""
