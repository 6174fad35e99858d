//! Textures, kept as their files have them. Pixels are decoded only to be shown, or to be written in another format.

use image::{DynamicImage, GrayImage, ImageDecoder, ImageFormat, ImageReader, Luma, RgbaImage, imageops::FilterType};
use std::{
    io::Cursor,
    sync::{Arc, OnceLock},
};

/// In texels. A larger picture is shrunk for the preview, to spare the graphics card's memory.
const LARGEST_PREVIEW_SIDE: u32 = 2048;

#[derive(Clone, Debug)]
pub struct Texture {
    pub image: Arc<TextureImage>,
    pub wrap: [gltf::json::texture::WrappingMode; 2],
    /// Pixel art is not smoothed.
    pub smooth: bool,
}

/// A picture that cannot be read or written.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{name}: {cause}")]
pub struct PictureError {
    name: String,
    cause: Arc<image::ImageError>,
}

/// A PNG, JPEG, WebP or TGA file.
#[derive(Debug)]
pub(super) struct Picture {
    name: String,
    pub bytes: Vec<u8>,
    format: ImageFormat,
    pub has_alpha: bool,
}

impl Picture {
    /// Reads the header alone. A TGA has no signature, so it is known by the end of `name`.
    pub fn new(name: &str, bytes: Vec<u8>) -> Result<Self, PictureError> {
        let failed = |cause| PictureError { name: name.to_owned(), cause: Arc::new(cause) };
        let format = match image::guess_format(&bytes) {
            Err(_) if name.to_lowercase().ends_with(".tga") => ImageFormat::Tga,
            guessed => guessed.map_err(failed)?,
        };
        let reader = ImageReader::with_format(Cursor::new(&bytes), format);
        let has_alpha = reader.into_decoder().map_err(failed)?.color_type().has_alpha();
        Ok(Self { name: name.to_owned(), bytes, format, has_alpha })
    }

    fn error(&self, cause: image::ImageError) -> PictureError {
        PictureError { name: self.name.clone(), cause: Arc::new(cause) }
    }

    fn decode(&self) -> Result<DynamicImage, PictureError> {
        image::load_from_memory_with_format(&self.bytes, self.format).map_err(|cause| self.error(cause))
    }

    /// As a map of opacity: its alpha where that cuts anything away, and else its brightness.
    fn decode_opacity(&self) -> Result<GrayImage, PictureError> {
        let pixels = self.decode()?.into_luma_alpha8();
        let cuts_by_alpha = pixels.pixels().any(|pixel| pixel[1] < u8::MAX);
        let channel = usize::from(cuts_by_alpha);
        Ok(GrayImage::from_fn(pixels.width(), pixels.height(), |x, y| Luma([pixels[(x, y)][channel]])))
    }
}

/// The pictures that a texture is made of.
#[derive(Debug)]
pub(super) enum Maps {
    /// With its own alpha, if it has any.
    Colour(Arc<Picture>),
    /// Over white.
    Opacity(Arc<Picture>),
    Both {
        colour: Arc<Picture>,
        opacity: Arc<Picture>,
    },
}

/// A picture's file, of a kind that glTF allows.
#[derive(Debug)]
pub struct ImageFile {
    pub mime_type: &'static str,
    pub bytes: Vec<u8>,
}

/// A base colour in sRGB, with its alpha.
#[derive(Debug)]
pub struct TextureImage {
    maps: Maps,
    preview: OnceLock<Result<RgbaImage, PictureError>>,
    file: OnceLock<Result<ImageFile, PictureError>>,
}

impl TextureImage {
    pub(super) fn new(maps: Maps) -> Arc<Self> {
        Arc::new(Self { maps, preview: OnceLock::new(), file: OnceLock::new() })
    }

    /// Its pixels, decoded on first use.
    pub fn preview(&self) -> Result<&RgbaImage, &PictureError> {
        let shrunk = || {
            let whole = self.decode()?;
            let is_large = whole.width().max(whole.height()) > LARGEST_PREVIEW_SIDE;
            let shown = if is_large { whole.thumbnail(LARGEST_PREVIEW_SIDE, LARGEST_PREVIEW_SIDE) } else { whole };
            Ok(shown.into_rgba8())
        };
        self.preview.get_or_init(shrunk).as_ref()
    }

    /// At its full size. A PNG or a JPEG keeps its bytes, and anything else becomes a PNG.
    pub fn file(&self) -> Result<&ImageFile, &PictureError> {
        self.file.get_or_init(|| self.encode()).as_ref()
    }

    fn encode(&self) -> Result<ImageFile, PictureError> {
        let source = match &self.maps {
            Maps::Colour(own) if matches!(own.format, ImageFormat::Png | ImageFormat::Jpeg) => {
                return Ok(ImageFile { mime_type: own.format.to_mime_type(), bytes: own.bytes.clone() });
            }
            Maps::Colour(source) | Maps::Opacity(source) | Maps::Both { colour: source, .. } => source,
        };
        let mut bytes = Cursor::new(Vec::new());
        self.decode()?.write_to(&mut bytes, ImageFormat::Png).map_err(|cause| source.error(cause))?;
        Ok(ImageFile { mime_type: ImageFormat::Png.to_mime_type(), bytes: bytes.into_inner() })
    }

    fn decode(&self) -> Result<DynamicImage, PictureError> {
        match &self.maps {
            Maps::Colour(colour) => colour.decode(),
            Maps::Opacity(opacity) => {
                let opacity = opacity.decode_opacity()?;
                let white = RgbaImage::from_pixel(opacity.width(), opacity.height(), [u8::MAX; 4].into());
                Ok(with_opacity(white, opacity))
            }
            Maps::Both { colour, opacity } => {
                Ok(with_opacity(colour.decode()?.into_rgba8(), opacity.decode_opacity()?))
            }
        }
    }
}

/// The two as one picture, of the size of the larger.
fn with_opacity(mut colour: RgbaImage, mut opacity: GrayImage) -> DynamicImage {
    if colour.pixels().len() < opacity.pixels().len() {
        colour = image::imageops::resize(&colour, opacity.width(), opacity.height(), FilterType::Triangle);
    } else if colour.dimensions() != opacity.dimensions() {
        opacity = image::imageops::resize(&opacity, colour.width(), colour.height(), FilterType::Triangle);
    }
    for (pixel, alpha) in colour.pixels_mut().zip(opacity.pixels()) {
        pixel[3] = alpha[0];
    }
    colour.into()
}

/// The MIME type of a picture's file, or none for any other file.
pub fn image_type(bytes: &[u8]) -> Option<&'static str> {
    if bytes.starts_with(b"\xabKTX 20") {
        Some("image/ktx2")
    } else {
        image::guess_format(bytes).ok().map(|format| format.to_mime_type())
    }
}
