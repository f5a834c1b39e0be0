"""Finds design patterns in Java by what the code does, and measures how much of a detector's score
is only name reading.

Every function releases the GIL and stops on Ctrl-C. Each takes `threads`, the number of worker threads
(one per core by default), and `progress`, which is called about twenty times a second with a stage's
title, completed step count and total step count. An exception from `progress` cancels the job.
"""

from motifs._bench import Detector, Results, bench
from motifs._detect import Findings, detect
from motifs._embed import embed
from motifs._native import DEFAULT_ENCODER, VERSION, MotifsError, MotifsWarning
from motifs._obfuscate import obfuscate

__version__ = VERSION
__all__ = [
    "DEFAULT_ENCODER",
    "Detector",
    "Findings",
    "MotifsError",
    "MotifsWarning",
    "Results",
    "bench",
    "detect",
    "embed",
    "obfuscate",
]
