import librosa
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge.audio.features import FFT_SIZE, HOP, Features, FeatureStream, measure
from edge.demo.match import sound_track

SOUND = sound_track()[:32_000]


def test_features_agree_with_librosa():
    ours, frames = measure(SOUND), librosa.util.frame(SOUND, frame_length=FFT_SIZE, hop_length=HOP).T
    frames = frames - frames.mean(1, keepdims=True)
    spectra = np.abs(librosa.stft(frames.ravel(), n_fft=FFT_SIZE, hop_length=FFT_SIZE, center=False))
    mel = librosa.feature.melspectrogram(
        S=spectra**2, sr=16_000, n_mels=64, fmin=60, fmax=7600, htk=True, norm=None
    )
    decibels, apart = (
        librosa.power_to_db(mel, top_db=None),
        {"frame_length": FFT_SIZE, "hop_length": FFT_SIZE},
    )
    for mine, theirs, slack in (
        (ours.log_mel_db, decibels.T, 0.05),
        (ours.mfccs(), librosa.feature.mfcc(S=decibels, n_mfcc=20).T, 0.1),
        (ours.centroid_hz, librosa.feature.spectral_centroid(S=spectra, sr=16_000)[0], 1),
        (ours.spread_hz, librosa.feature.spectral_bandwidth(S=spectra, sr=16_000)[0], 1),
        (ours.rms, librosa.feature.rms(y=frames.ravel(), center=False, **apart)[0], 1e-5),
        (
            ours.zero_crossings,
            librosa.feature.zero_crossing_rate(frames.ravel(), center=False, **apart)[0],
            0.005,
        ),
    ):
        np.testing.assert_allclose(mine, theirs, atol=slack)


@given(st.lists(st.integers(0, len(SOUND)), max_size=12))
def test_features_do_not_depend_on_the_blocks(cuts):
    stream = FeatureStream(25)
    runs = [run for block in np.split(SOUND, sorted(cuts)) for run in stream.push(block)]
    assert (
        Features.joined(runs).log_mel_db == Features.joined(FeatureStream(25).push(SOUND)).log_mel_db
    ).all()


def test_pitch_is_that_of_the_harmonics():
    t = np.arange(8000) / 16_000
    hertz, voicing = measure(sum(np.sin(2 * np.pi * 210 * k * t) / k for k in range(1, 8)) / 9).pitch()
    assert np.median(hertz) == pytest.approx(210, rel=0.03)
    assert voicing.min() > 0.3
