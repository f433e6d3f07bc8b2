use crate::{Error, Result};

/// Unlike wgpu's own `create_buffer_init`, this does not panic on a lost device.
pub fn buffer_with(
    device: &wgpu::Device,
    contents: &[u8],
    usage: wgpu::BufferUsages,
) -> Result<wgpu::Buffer> {
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (contents.len().max(1) as u64).next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT),
        usage,
        mapped_at_creation: true,
    });
    buffer
        .get_mapped_range_mut(..)
        .map_err(|_| Error::gpu("wgpu has lost the device, or has no memory left"))?
        .slice(..contents.len())
        .copy_from_slice(contents);
    buffer.unmap();
    Ok(buffer)
}
