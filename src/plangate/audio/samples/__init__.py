"""Find slices of reference recordings in a track.

A coarse `scan` gives leads; `verify` aligns each on a fine spectrogram and asks whether the whole of the
reference is there; `assemble` joins what it finds into samples and judges them.
"""

from plangate.audio.samples.search import find_samples

__all__ = ["find_samples"]
