//! Draws colour bars through a preset: cargo run --package window -- PRESET
#![allow(deprecated)] // winit's closure is shorter than its trait.

use halation::{Context, Frame, Player};
use pollster::block_on;
use wgpu::util::DeviceExt;
use winit::event::{Event, WindowEvent};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let events = winit::event_loop::EventLoop::new()?;
    let window = events.create_window(winit::window::Window::default_attributes())?;
    let instance = wgpu::Instance::default();
    let surface = instance.create_surface(&window)?;
    let adapter = block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = block_on(adapter.request_device(&Default::default()))?;
    let mut config = surface.get_default_config(&adapter, 1, 1).ok_or("no surface")?;
    config.format = config.format.remove_srgb_suffix();

    let bar = |at: u32| [1, 2, 4, 0].map(|bit| if (at % 256 / 32) & bit == 0 { 255 } else { 0 });
    let pixels: Vec<u8> = (0..256 * 224).flat_map(bar).collect();
    let description = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 256, height: 224, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let game = device.create_texture_with_data(&queue, &description, Default::default(), &pixels);

    let mut player = Player::new(&Context::new()?)?;
    player.attach_wgpu(&device, config.format)?;
    player.load(std::env::args().nth(1).ok_or("give a preset")?)?;
    player.wait()?; // A game need not wait: it is unshaded until the preset is ready.
    let mut frame = Frame::default();
    Ok(events.run(|event, control| match event {
        Event::WindowEvent { event: WindowEvent::CloseRequested, .. } => control.exit(),
        Event::WindowEvent { event: WindowEvent::RedrawRequested, .. } => {
            window.request_redraw();
            let size = (window.inner_size().width.max(1), window.inner_size().height.max(1));
            if size != (config.width, config.height) {
                (config.width, config.height) = size;
                surface.configure(&device, &config);
            }
            if let wgpu::CurrentSurfaceTexture::Success(screen) = surface.get_current_texture() {
                let mut encoder = device.create_command_encoder(&Default::default());
                player.draw_wgpu(&mut encoder, &frame, &game, &screen.texture).expect("no frame");
                queue.submit([encoder.finish()]);
                queue.present(screen);
                frame.count += 1;
            }
        }
        _ => {}
    })?)
}
