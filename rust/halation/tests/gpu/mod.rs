//! A device without a window, with WebGPU's default limits and no optional feature.

use pollster::block_on;
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, TextureUsages};

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub struct Gpu {
    pub device: wgpu::Device,
    queue: wgpu::Queue,
}

impl Gpu {
    pub fn open() -> Self {
        let adapter = block_on(wgpu::Instance::default().request_adapter(&Default::default()))
            .expect("wgpu has no adapter");
        let (device, queue) =
            block_on(adapter.request_device(&Default::default())).expect("wgpu has no device");
        Self { device, queue }
    }

    /// Makes as many layers as `pixels` fills.
    pub fn texture(&self, width: u32, height: u32, pixels: &[u8]) -> wgpu::Texture {
        let description = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d {
                width,
                height,
                depth_or_array_layers: pixels.len() as u32 / (4 * width * height),
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: TextureUsages::TEXTURE_BINDING
                | TextureUsages::RENDER_ATTACHMENT
                | TextureUsages::COPY_SRC,
            view_formats: &[],
        };
        self.device.create_texture_with_data(&self.queue, &description, Default::default(), pixels)
    }

    pub fn submit<T>(&self, record: impl FnOnce(&mut wgpu::CommandEncoder) -> T) -> T {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let outcome = record(&mut encoder);
        self.queue.submit([encoder.finish()]);
        outcome
    }

    pub fn read(&self, texture: &wgpu::Texture) -> Vec<u8> {
        let row = 4 * texture.width();
        let pitch = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (pitch * texture.height()).into(),
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(pitch), ..Default::default() };
        self.submit(|encoder| {
            encoder.copy_texture_to_buffer(
                texture.as_image_copy(),
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                texture.size(),
            )
        });
        buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        buffer
            .get_mapped_range(..)
            .unwrap()
            .chunks(pitch as usize)
            .flat_map(|each| &each[..row as usize])
            .copied()
            .collect()
    }
}
