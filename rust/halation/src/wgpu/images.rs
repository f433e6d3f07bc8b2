//! The textures behind a plan's images.

use super::buffers::buffer_with;
use super::formats;
use super::plan::Plan;
use crate::Result;
use halation_sys as sys;
use wgpu::TextureUsages;

pub struct Image {
    description: [u32; 5],
    pub whole: wgpu::TextureView,
    pub levels: Vec<wgpu::TextureView>,
}

pub fn view_of(texture: &wgpu::Texture, level: Option<u32>, layer: u32) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2),
        base_mip_level: level.unwrap_or(0),
        mip_level_count: level.and(Some(1)),
        base_array_layer: layer,
        array_layer_count: Some(1),
        ..Default::default()
    })
}

impl Image {
    /// Describes an image of the host's, which is new in each frame.
    pub fn of_host(texture: &wgpu::Texture, layer: u32) -> Self {
        let whole = view_of(texture, Some(0), layer);
        Self { description: [0; 5], levels: vec![whole.clone()], whole }
    }

    /// Keeps the image in `slot` if the plan still describes it.
    pub fn update(
        slot: &mut Option<Self>,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        plan: Plan,
        index: u32,
    ) -> Result<()> {
        let &sys::halation_planned_image { role, width, height, format, levels, .. } =
            plan.image(index);
        let description = [role, width, height, format, levels];
        if slot.as_ref().is_some_and(|image| image.description == description) {
            return Ok(());
        }
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("Halation"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: levels,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: formats::numbered(format),
            usage: TextureUsages::TEXTURE_BINDING
                | TextureUsages::RENDER_ATTACHMENT
                | TextureUsages::COPY_DST,
            view_formats: &[],
        });
        upload(device, encoder, plan.pixels(index), &texture)?;
        let levels = (0..levels).map(|level| view_of(&texture, Some(level), 0)).collect();
        *slot = Some(Self { description, whole: view_of(&texture, None, 0), levels });
        Ok(())
    }
}

// A large texture goes in several parts, since a buffer's size has a lower limit.
fn upload(
    device: &wgpu::Device,
    encoder: &mut wgpu::CommandEncoder,
    pixels: &[u8],
    texture: &wgpu::Texture,
) -> Result<()> {
    const ROWS_AT_ONCE: usize = 1024;
    let row = 4 * texture.width() as usize;
    let pitch = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
    for (y, part) in (0..).step_by(ROWS_AT_ONCE).zip(pixels.chunks(row * ROWS_AT_ONCE)) {
        let rows = part.len() / row;
        let mut contents = vec![0; pitch * rows];
        for (to, from) in contents.chunks_mut(pitch).zip(part.chunks(row)) {
            to[..row].copy_from_slice(from);
        }
        let buffer = buffer_with(device, &contents, wgpu::BufferUsages::COPY_SRC)?;
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(pitch as u32),
            rows_per_image: None,
        };
        encoder.copy_buffer_to_texture(
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: 0, y, z: 0 },
                ..texture.as_image_copy()
            },
            wgpu::Extent3d { height: rows as u32, ..texture.size() },
        );
    }
    Ok(())
}
