use image::RgbImage;

/// The side of the squares in which detail is counted.
pub const TILE_PIXELS: u32 = 8;

/// What counts as print in a square of a picture.
#[derive(Clone, Copy)]
pub struct Detail {
    /// The step in brightness, of 255, that makes an edge.
    pub edge: u8,
    /// Each way. A ruled line or a straight shadow has edges one way only.
    pub min_edges: u32,
}

impl Detail {
    pub fn is_in(self, picture: &RgbImage, column: u32, row: u32) -> bool {
        let green = |x: u32, y: u32| picture.get_pixel(column * TILE_PIXELS + x, row * TILE_PIXELS + y)[1];
        let (mut across, mut down) = (0, 0);
        for y in 1..TILE_PIXELS {
            for x in 1..TILE_PIXELS {
                across += u32::from(green(x, y).abs_diff(green(x - 1, y)) >= self.edge);
                down += u32::from(green(x, y).abs_diff(green(x, y - 1)) >= self.edge);
            }
        }
        across >= self.min_edges && down >= self.min_edges
    }
}
