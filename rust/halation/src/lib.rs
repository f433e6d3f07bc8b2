//! Loads, compiles and draws RetroArch's `.slangp` shader presets.
//!
//! Most programs need only a [`Player`], which loads a preset in the background and draws with it.
//! It draws from memory into memory, or with the feature `wgpu`, on your own device.
//!
//! ```no_run
//! use halation::{Context, Frame, Pixels, PixelFormat, Player};
//!
//! # fn main() -> halation::Result<()> {
//! # let (game, mut screen) = ([0; 256 * 224 * 2], vec![0; 1024 * 896 * 4]);
//! let mut player = Player::new(&Context::new()?)?;
//! player.attach_offscreen(None)?;
//! player.load("crt.slangp")?;
//! player.draw_pixels(
//!     &Frame::default(),
//!     Pixels::new(&game, PixelFormat::Rgb565, 256, 224),
//!     Pixels::new(&mut screen, PixelFormat::Xrgb8888, 1024, 896),
//! )
//! # }
//! ```
#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

mod compiled;
mod context;
mod error;
mod ffi;
mod frame;
mod menu;
mod pixels;
mod player;
mod preset;
#[cfg(feature = "wgpu")]
mod wgpu;

pub use compiled::{Buffer, CompileOptions, Compiled, Program, Stage, TextureBinding, Uniform};
pub use context::{Context, ContextOptions, PresetSummary};
pub use error::{Error, Result};
pub use frame::{ColorSpace, Fit, Frame, Rect};
pub use menu::{MenuEntry, ParameterKind};
pub use pixels::{PixelFormat, Pixels};
pub use player::{Controls, Player, PlayerOptions, Status};
pub use preset::{OpenOptions, Parameter, Preset, SaveForm};
#[cfg(feature = "wgpu")]
#[doc(hidden)]
pub use wgpu::Renderer;
