//! The two networks, and the tensors that go in and come out.

use std::fmt::Display;

use countersign_pages::PageError;
use image::RgbImage;
use rten::{Model, ModelOptions};
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;

use crate::decode::{self, Symbol};
use crate::files::{DETECTOR, RECOGNIZER, Source};

pub struct Networks {
    detector: Model,
    recognizer: Model,
    /// By class: the blank, the model's characters, the space.
    alphabet: Vec<char>,
}

impl Networks {
    pub fn load(source: &Source) -> Result<Self, String> {
        let load = |content| {
            let model = ModelOptions::with_all_ops().prepack_weights(true).load(content);
            model.map_err(|error| format!("An OCR model cannot be loaded on this machine: {error}."))
        };
        let (detector, recognizer) = (load(source.content(&DETECTOR)?)?, load(source.content(&RECOGNIZER)?)?);
        let characters = recognizer.metadata().get("character").ok_or("The OCR model lists no characters.")?;
        let characters = characters.split('\n').map(|line| line.chars().next().unwrap_or(' '));
        let alphabet = [' '].into_iter().chain(characters).chain([' ']).collect();
        Ok(Self { detector, recognizer, alphabet })
    }

    /// For each pixel, row by row, the probability that it lies in the core of a line. Sides are multiples of 32.
    pub fn text_map(&self, picture: &RgbImage) -> Result<Vec<f32>, PageError> {
        let output = self.detector.run_one(tensor(picture).into(), None).map_err(failure)?;
        Ok(NdTensor::<f32, 4>::try_from(output).map_err(failure)?.into_data())
    }

    /// The characters in a picture of one line.
    pub fn symbols(&self, strip: &RgbImage) -> Result<Vec<Symbol>, PageError> {
        let output = self.recognizer.run_one(tensor(strip).into(), None).map_err(failure)?;
        let probabilities = NdTensor::<f32, 3>::try_from(output).map_err(failure)?;
        let classes = probabilities.size(2);
        Ok(decode::symbols(&probabilities.into_data(), classes, &self.alphabet))
    }
}

/// Both networks take planes of blue, green and red, from -1 to 1.
fn tensor(picture: &RgbImage) -> NdTensor<f32, 4> {
    let mut values = Vec::with_capacity(picture.len());
    for channel in [2, 1, 0] {
        values.extend(picture.pixels().map(|pixel| f32::from(pixel[channel]) / 127.5 - 1.0));
    }
    NdTensor::from_data([1, 3, picture.height() as usize, picture.width() as usize], values)
}

pub fn failure(cause: impl Display) -> PageError {
    PageError::Unreadable(format!("OCR failed on this page: {cause}."))
}
