use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::U8x3;
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer};
use image::RgbImage;

use crate::error::PageError;
use hayro::kurbo::Rect;

/// The whole of a picture.
pub fn area(picture: &RgbImage) -> Rect {
    Rect::new(0.0, 0.0, picture.width().into(), picture.height().into())
}

/// A part of a picture at another size.
// The library's untyped call compiles its kernels for every pixel type in every crate that uses it, which takes minutes.
#[inline(never)]
pub fn resized(picture: &RgbImage, part: Rect, width: u32, height: u32) -> Result<RgbImage, PageError> {
    let (width, height) = (width.max(1), height.max(1));
    let mut resized = RgbImage::new(width, height);
    let source =
        TypedImageRef::<U8x3>::from_buffer(picture.width(), picture.height(), picture).map_err(PageError::damaged)?;
    let mut target = TypedImage::<U8x3>::from_buffer(width, height, &mut resized).map_err(PageError::damaged)?;
    let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(FilterType::Bilinear));
    let options = options.crop(part.x0, part.y0, part.width(), part.height());
    Resizer::new().resize_typed(&source, &mut target, &options).map_err(PageError::damaged)?;
    Ok(resized)
}
