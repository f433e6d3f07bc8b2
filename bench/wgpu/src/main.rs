//! wgpu-frames halation|librashader PRESET INPUT.png FRAMES [REST_MS]
//!
//! Does what bench/frames.cpp does, with each library's runtime for wgpu.

use librashader::presets::ShaderFeatures;
use librashader::runtime::Viewport;
use librashader::runtime::wgpu::{FilterChain, FilterChainOptions, WgpuOutputView};
use pollster::block_on;
use std::time::{Duration, Instant};
use wgpu::util::DeviceExt;
use wgpu::{CommandEncoder, Features, Texture, TextureUsages};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Draw<'a> = Box<dyn FnMut(&mut CommandEncoder, u64) -> Result<()> + 'a>;

const VIEWPORT: (u32, u32) = (1024, 896);
const FRAME_TIME: Duration = Duration::from_micros(16_667);

struct Scene {
    adapter: wgpu::AdapterInfo,
    device: wgpu::Device,
    queue: wgpu::Queue,
    input: Texture,
    output: Texture,
}

impl Scene {
    fn new(picture: &image::RgbaImage) -> Result<Self> {
        let adapter = block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
        // Both sides get the features that librashader's own example asks for.
        let features = Features::ADDRESS_MODE_CLAMP_TO_BORDER
            | Features::PIPELINE_CACHE
            | Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES
            | Features::FLOAT32_FILTERABLE;
        let (device, queue) = block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: features & adapter.features(),
            required_limits: adapter.limits(),
            ..Default::default()
        }))?;
        let describe = |(width, height)| wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: TextureUsages::TEXTURE_BINDING
                | TextureUsages::RENDER_ATTACHMENT
                | TextureUsages::COPY_SRC,
            view_formats: &[],
        };
        let size = picture.dimensions();
        let input =
            device.create_texture_with_data(&queue, &describe(size), Default::default(), picture);
        let output = device.create_texture(&describe(VIEWPORT));
        Ok(Self { adapter: adapter.get_info(), device, queue, input, output })
    }

    fn load_with_halation(&self, preset: &str, rest: Duration) -> Result<Draw<'_>> {
        let mut player = halation::Player::new(&halation::Context::new()?)?;
        player.attach_wgpu(&self.device, self.output.format())?;
        player.load(preset)?;
        player.wait()?;
        Ok(Box::new(move |encoder, count| {
            let time_delta = Some(FRAME_TIME + rest);
            let frame = halation::Frame { count, time_delta, ..Default::default() };
            player.draw_wgpu(encoder, &frame, &self.input, &self.output)?;
            // A player whose preset fails draws the input unshaded, which would be very fast.
            Ok(player.status().error.map_or(Ok(()), Err)?)
        }))
    }

    fn load_with_librashader(&self, preset: &str) -> Result<Draw<'_>> {
        let options = FilterChainOptions {
            enable_cache: true,
            adapter_info: Some(self.adapter.clone()),
            ..Default::default()
        };
        let features = ShaderFeatures::all();
        let mut chain = FilterChain::load_from_path(
            preset,
            features,
            &self.device,
            &self.queue,
            Some(&options),
        )?;
        let output = WgpuOutputView::from(&self.output);
        let viewport = Viewport::new_render_target_sized_origin(output, None)?;
        Ok(Box::new(move |encoder, count| {
            Ok(chain.frame(&self.input, &viewport, encoder, count as usize, None)?)
        }))
    }
}

fn milliseconds_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1000.0
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times.get(times.len() / 2).copied().unwrap_or_default()
}

fn main() -> Result<()> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let [library, preset, picture, frames, rest @ ..] = &words[..] else {
        return Err(
            "usage: wgpu-frames halation|librashader PRESET INPUT.png FRAMES [REST_MS]".into()
        );
    };
    let rest = Duration::from_millis(rest.first().map_or(Ok(0), |word| word.parse())?);
    let scene = Scene::new(&image::open(picture)?.into_rgba8())?;

    let start = Instant::now();
    let mut draw = match library.as_str() {
        "halation" => scene.load_with_halation(preset, rest)?,
        "librashader" => scene.load_with_librashader(preset)?,
        _ => return Err(format!("{library} is neither halation nor librashader").into()),
    };
    let (mut first, mut recording, mut whole) = (0.0, Vec::new(), Vec::new());
    for count in 1..=frames.parse()? {
        let begun = Instant::now();
        let mut encoder = scene.device.create_command_encoder(&Default::default());
        draw(&mut encoder, count)?;
        let commands = encoder.finish();
        let recorded = milliseconds_since(begun);
        scene.queue.submit([commands]);
        scene.device.poll(wgpu::PollType::wait_indefinitely())?;
        if count == 1 {
            first = milliseconds_since(start);
        } else {
            recording.push(recorded);
            whole.push(milliseconds_since(begun));
        }
        std::thread::sleep(rest);
    }
    println!("{first} {} {}", median(recording), median(whole));
    Ok(())
}
