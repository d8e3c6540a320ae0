//! The two networks, and what goes in and comes out.

use std::collections::HashSet;
use std::fmt::Display;

use countersign_pages::PageError;
use image::RgbImage;
use rten::{Model, ModelOptions};
use rten_onnx::onnx::{ModelProto, ValueInfoProto};
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;

use crate::convnet::{ConvNet, Features};
use crate::decode::{self, Symbol};
use crate::files::{DETECTOR, RECOGNIZER, Source};

/// The first node of the recogniser that works on a sequence, and no longer on a picture.
const FIRST_SEQUENCE_OPERATOR: &str = "AveragePool";

pub struct Networks {
    detector: ConvNet,
    /// The recogniser's two halves.
    backbone: ConvNet,
    sequence: Model,
    /// By class: the blank, the model's characters, the space.
    alphabet: Vec<char>,
}

impl Networks {
    pub fn load(source: &Source) -> Result<Self, String> {
        let (detector, recognizer) = (source.content(&DETECTOR)?, source.content(&RECOGNIZER)?);
        Self::parse(&detector, &recognizer).ok_or_else(|| "The OCR models cannot be run on this machine.".to_owned())
    }

    fn parse(detector: &[u8], recognizer: &[u8]) -> Option<Self> {
        let detector = ModelProto::parse_buf(detector).ok()?.graph?;
        let mut recognizer = ModelProto::parse_buf(recognizer).ok()?;
        let backbone = split_off_backbone(&mut recognizer)?;
        let sequence = ModelOptions::with_all_ops().prepack_weights(true).load(recognizer.write_buf().ok()?).ok()?;
        let characters =
            sequence.metadata().get("character")?.split('\n').map(|line| line.chars().next().unwrap_or(' '));
        let alphabet = [' '].into_iter().chain(characters).chain([' ']).collect();
        Some(Self { detector: ConvNet::plan(&detector.node, &detector.initializer)?, backbone, sequence, alphabet })
    }

    /// For each pixel, row by row, the probability that it lies in the core of a line. Sides are multiples of 32.
    pub fn text_map(&self, picture: &RgbImage) -> Vec<f32> {
        self.detector.run(features(picture)).values
    }

    /// The characters in a picture of one line.
    pub fn symbols(&self, strip: &RgbImage) -> Result<Vec<Symbol>, PageError> {
        Ok(decode::symbols(&self.probabilities(strip)?, &self.alphabet))
    }

    fn probabilities(&self, strip: &RgbImage) -> Result<Vec<f32>, PageError> {
        let planes = planes(self.backbone.run(features(strip)));
        let output = self.sequence.run_one(planes.into(), None).map_err(failure)?;
        Ok(NdTensor::<f32, 3>::try_from(output).map_err(failure)?.into_data())
    }
}

/// Leaves in `model` only what follows the backbone.
fn split_off_backbone(model: &mut ModelProto) -> Option<ConvNet> {
    let graph = model.graph.as_mut()?;
    let boundary = graph.node.iter().position(|node| node.op_type.as_deref() == Some(FIRST_SEQUENCE_OPERATOR))?;
    let backbone = ConvNet::plan(&graph.node[..boundary], &graph.initializer)?;
    graph.node.drain(..boundary);
    graph.input = vec![ValueInfoProto { name: graph.node.first()?.input.first().cloned(), r#type: None }];
    graph.value_info.clear();
    let used: HashSet<&String> = graph.node.iter().flat_map(|node| &node.input).collect();
    graph.initializer.retain(|tensor| tensor.name.as_ref().is_some_and(|name| used.contains(name)));
    Some(backbone)
}

/// Both networks take blue, green and red, from -1 to 1.
fn features(picture: &RgbImage) -> Features {
    let level = |value: u8| f32::from(value) / 127.5 - 1.0;
    let values: Vec<[f32; 3]> = picture.pixels().map(|pixel| [pixel[2], pixel[1], pixel[0]].map(level)).collect();
    let (height, width) = (picture.height() as usize, picture.width() as usize);
    Features { height, width, channels: 3, values: values.into_flattened() }
}

/// In the order that ONNX has them.
fn planes(Features { height, width, channels, values }: Features) -> NdTensor<f32, 4> {
    NdTensor::from_data([1, height, width, channels], values).permuted([0, 3, 1, 2]).to_tensor()
}

pub fn failure(cause: impl Display) -> PageError {
    PageError::Unreadable(format!("OCR failed on this page: {cause}."))
}
