//! Sounds as assets.

use std::io::Cursor;

use bevy::{asset::LoadContext, prelude::*};
use rodio::Source;
use ruopus::{
    OpusDecoder,
    ogg::{ChannelMapping, OggOpusReader},
};

use super::loaders::Decode;
use crate::{base::diagnostic::Severity, model::prelude::*};

/// A sound, decoded on loading and kept as WAV. Bevy has no decoder for Opus, panics on playing what it cannot decode,
/// and would play a sound of any length.
#[derive(Asset, TypePath, Clone)]
pub(crate) struct Sound(pub Handle<AudioSource>);

impl Decode for Sound {
    fn decode(origin: Origin, bytes: Vec<u8>, context: &mut LoadContext) -> Result<Self, Diagnostic> {
        let silent = |cause: SoundError| {
            Diagnostic::new(Code::UnknownSound, &origin.location(), format!("cannot play the sound: {cause}"))
                .graded(Severity::Note)
        };
        let wav = Samples::of(bytes.into()).and_then(|samples| samples.to_wav()).map_err(silent)?;
        Ok(Self(context.add_labeled_asset("sound".to_owned(), AudioSource { bytes: wav.into() })))
    }
}

/// Why a sound cannot be played.
#[derive(Debug, thiserror::Error)]
pub(crate) enum SoundError {
    #[error(transparent)]
    Undecodable(#[from] rodio::decoder::DecoderError),
    #[error(transparent)]
    BadOpus(#[from] ruopus::PacketError),
    #[error(transparent)]
    Unwritable(#[from] hound::Error),
    #[error("it is neither mono nor stereo")]
    Surround,
    #[error("its rate of {0} samples a second is beyond any device")]
    Rate(u32),
    #[error("it holds no samples")]
    Empty,
}

/// A sound's samples in mono, and how many there are to a second.
pub(crate) fn decode_sound(source: &AudioSource) -> Result<(Vec<f32>, u32), SoundError> {
    let Samples { levels, channels, rate } = Samples::of(source.bytes.clone())?;
    let frames = levels.chunks_exact(channels.into());
    Ok((frames.map(|frame| frame.iter().sum::<f32>() / f32::from(channels)).collect(), rate))
}

/// The part of a sound that is played, with its channels interleaved.
struct Samples {
    levels: Vec<f32>,
    channels: u16,
    /// The samples in a second of one channel.
    rate: u32,
}

impl Samples {
    /// Opus is always decoded at this rate.
    const OPUS_RATE: u32 = 48_000;
    const HIGHEST_RATE: u32 = 768_000;

    /// Decodes a file by its content, and stops at the limit on a sound's length.
    fn of(bytes: Arc<[u8]>) -> Result<Self, SoundError> {
        let mut samples = match OggOpusReader::new(&bytes) {
            Ok(reader) => Self::of_opus(reader)?,
            Err(_) => Self::of_other(bytes.clone())?,
        };
        let length = samples.levels.len().min(limits::SOUND_SAMPLES);
        samples.levels.truncate(length - length % usize::from(samples.channels));
        if samples.levels.is_empty() { Err(SoundError::Empty) } else { Ok(samples) }
    }

    fn of_other(bytes: Arc<[u8]>) -> Result<Self, SoundError> {
        let decoder =
            rodio::Decoder::builder().with_byte_len(bytes.len() as u64).with_data(Cursor::new(bytes)).build()?;
        match (decoder.channels().get(), decoder.sample_rate().get()) {
            (3.., _) => Err(SoundError::Surround),
            (_, rate) if rate > Self::HIGHEST_RATE => Err(SoundError::Rate(rate)),
            (channels, rate) => Ok(Self { levels: decoder.take(limits::SOUND_SAMPLES).collect(), channels, rate }),
        }
    }

    fn of_opus(mut reader: OggOpusReader) -> Result<Self, SoundError> {
        let head = reader.head().clone();
        let channels = usize::from(head.channel_count);
        if !matches!((&head.channel_mapping, channels), (ChannelMapping::Family0, 1 | 2)) {
            return Err(SoundError::Surround);
        }
        let (mut decoder, mut levels, mut end) = (OpusDecoder::new(channels), Vec::new(), 0);
        let lead_in = usize::from(head.pre_skip) * channels;
        while levels.len() < lead_in + limits::SOUND_SAMPLES
            && let Some(packet) = reader.next()
        {
            levels.extend(decoder.decode_packet(&packet.data)?);
            end = packet.granule_position;
        }
        // The encoder pads both ends, which would click in a loop.
        levels.truncate(usize::try_from(end).unwrap_or(usize::MAX).saturating_mul(channels));
        // The gain is in 256ths of a decibel.
        let gain = 10f32.powf(f32::from(head.output_gain_q8) / (20.0 * 256.0));
        let levels = levels.iter().skip(lead_in).map(|level| level * gain).collect();
        Ok(Self { levels, channels: head.channel_count.into(), rate: Self::OPUS_RATE })
    }

    fn to_wav(&self) -> Result<Vec<u8>, SoundError> {
        let (channels, sample_rate) = (self.channels, self.rate);
        let spec =
            hound::WavSpec { channels, sample_rate, bits_per_sample: 32, sample_format: hound::SampleFormat::Float };
        let mut wav = Cursor::new(Vec::new());
        let mut writer = hound::WavWriter::new(&mut wav, spec)?;
        self.levels.iter().try_for_each(|&level| writer.write_sample(level))?;
        writer.finalize()?;
        Ok(wav.into_inner())
    }
}
