//! Draws a picture through a preset, with the arguments that scripts/compare_pictures.py gives to the command:
//! render PRESET --input IN.png --output OUT.ppm --size WxH --frames COUNT --scroll PIXELS

#[path = "../../halation/tests/gpu/mod.rs"]
mod gpu;

use halation::{Context, Frame, Player, PlayerOptions};
use std::{collections::HashMap, env, error::Error, fs, ptr, slice};

fn decode(file: &[u8]) -> (u32, u32, Vec<u8>) {
    let mut image = ptr::null_mut();
    unsafe {
        let error =
            halation_sys::halation_image_decode(file.as_ptr().cast(), file.len(), &mut image);
        assert!(error.is_null(), "the input is no picture");
        let halation_sys::halation_image { width, height, pixels } = *image;
        (width, height, slice::from_raw_parts(pixels, (4 * width * height) as usize).to_vec())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let arguments: HashMap<_, _> =
        arguments.chunks_exact(2).map(|pair| (&*pair[0], &*pair[1])).collect();
    let argument = |name| arguments.get(name).copied().ok_or(format!("{name} is missing"));
    let (width, height) = argument("--size")?.split_once('x').ok_or("--size takes WxH")?;
    let (width, height): (u32, u32) = (width.parse()?, height.parse()?);
    let scroll: usize = argument("--scroll")?.parse()?;
    let (input_width, input_height, mut picture) = decode(&fs::read(argument("--input")?)?);

    let gpu = gpu::Gpu::open();
    let mut player = Player::with_options(
        &Context::new()?,
        &PlayerOptions { no_baking: true, ..Default::default() },
    )?;
    player.attach_wgpu(&gpu.device, gpu::FORMAT)?;
    player.load(argument("render")?)?;
    player.wait()?;
    let output = gpu.texture(width, height, &vec![0; (4 * width * height) as usize]);
    for count in 1..=argument("--frames")?.parse()? {
        let row = 4 * input_width as usize;
        picture.chunks_mut(row).for_each(|each| each.rotate_right(4 * scroll % row));
        let input = gpu.texture(input_width, input_height, &picture);
        gpu.submit(|encoder| {
            player.draw_wgpu(encoder, &Frame { count, ..Default::default() }, &input, &output)
        })?;
    }
    player.status().error.map_or(Ok(()), Err)?;
    let mut file = format!("P6 {width} {height} 255\n").into_bytes();
    file.extend(gpu.read(&output).chunks(4).flat_map(|pixel| &pixel[..3]));
    Ok(fs::write(argument("--output")?, file)?)
}
