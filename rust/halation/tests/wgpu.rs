mod files;
mod gpu;

use files::Files;
use gpu::Gpu;
use halation::{Frame, Player, Result};
use std::time::Duration;

fn player_on(gpu: &Gpu, files: &Files) -> Result<Player> {
    let mut player = Player::new(&files.context)?;
    player.attach_wgpu(&gpu.device, gpu::FORMAT)?;
    player.load(files.path("tint.slangp"))?;
    player.wait()?;
    Ok(player)
}

#[test]
fn frames_that_share_an_encoder_keep_their_own_values() -> Result<()> {
    let (gpu, files) = (Gpu::open(), Files::new());
    let mut player = player_on(&gpu, &files)?;
    let outputs = [0, 1].map(|_| gpu.texture(1, 1, &[0; 4]));
    gpu.submit(|encoder| {
        player.draw_wgpu(
            encoder,
            &Frame::default(),
            &gpu.texture(1, 1, &[1, 2, 3, 255]),
            &outputs[0],
        )?;
        player.set_parameter("GREEN", 99.0)?;
        player.draw_wgpu(
            encoder,
            &Frame::default(),
            &gpu.texture(1, 1, &[4, 5, 6, 255]),
            &outputs[1],
        )
    })?;
    assert_eq!(outputs.map(|each| gpu.read(&each)), [[1, 10, 0, 255], [4, 99, 3, 255]]);
    Ok(())
}

#[test]
fn the_picture_stays_the_same_through_baking_and_on_a_new_device() -> Result<()> {
    let files = Files::new();
    let mut player = player_on(&Gpu::open(), &files)?;
    player.set_parameter("GREEN", 42.0)?;
    player.detach();
    let gpu = Gpu::open();
    player.attach_wgpu(&gpu.device, gpu::FORMAT)?;
    player.wait()?;
    let (input, output) = (gpu.texture(1, 1, &[1, 2, 0, 255]), gpu.texture(1, 1, &[0; 4]));
    for count in 0..60 {
        let frame =
            Frame { count, time_delta: Some(Duration::from_millis(100)), ..Default::default() };
        gpu.submit(|encoder| player.draw_wgpu(encoder, &frame, &input, &output))?;
        assert_eq!(gpu.read(&output), [1, 42, 0, 255]);
        player.wait()?;
    }
    Ok(())
}

#[test]
fn an_srgb_input_is_refused() -> Result<()> {
    let (gpu, files) = (Gpu::open(), Files::new());
    let mut player = player_on(&gpu, &files)?;
    let output = gpu.texture(1, 1, &[0; 4]);
    let input = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: output.size(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: output.dimension(),
        format: wgpu::TextureFormat::Rgba8UnormSrgb,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });
    let drawn = gpu.submit(|encoder| player.draw_wgpu(encoder, &Frame::default(), &input, &output));
    assert!(drawn.unwrap_err().message.contains("sRGB"));
    Ok(())
}

#[test]
fn a_lost_device_is_an_error() -> Result<()> {
    let (gpu, files) = (Gpu::open(), Files::new());
    let mut player = player_on(&gpu, &files)?;
    let (input, output) = (gpu.texture(1, 1, &[0; 4]), gpu.texture(1, 1, &[0; 4]));
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    gpu.device.destroy();
    let error = player.draw_wgpu(&mut encoder, &Frame::default(), &input, &output).unwrap_err();
    assert!(error.code == "gpu-error" && error.is_system_fault, "{error}");
    Ok(())
}

#[test]
fn a_broken_preset_leaves_the_game_on_the_screen() -> Result<()> {
    let (gpu, files) = (Gpu::open(), Files::new());
    let mut player = Player::new(&files.context)?;
    player.attach_wgpu(&gpu.device, gpu::FORMAT)?;
    player.load(files.write("broken.slangp", "shaders = 1\n"))?;
    assert!(player.wait().is_err() && player.status().error.is_some());
    let (input, output) = (gpu.texture(1, 1, &[1, 2, 3, 255]), gpu.texture(1, 1, &[0; 4]));
    gpu.submit(|encoder| player.draw_wgpu(encoder, &Frame::default(), &input, &output))?;
    assert_eq!(gpu.read(&output), [1, 2, 3, 255]);
    let same = gpu.submit(|encoder| player.draw_wgpu(encoder, &Frame::default(), &input, &input));
    assert_eq!(same.unwrap_err().code, "bad-argument");
    Ok(())
}

#[test]
fn a_shader_beyond_the_limits_fails_with_the_words_of_wgpu() -> Result<()> {
    let (gpu, files) = (Gpu::open(), Files::new());
    let mut player = player_on(&gpu, &files)?;
    let shader = std::fs::read_to_string(files.path("tint.slang"))
        .unwrap()
        .replace("out vec2 uv;", "out vec2 uv; layout(location = 1) out vec4 many[20];")
        .replace("in vec2 uv;", "in vec2 uv; layout(location = 1) in vec4 many[20];")
        .replace(
            "uv = TexCoord;",
            "uv = TexCoord; for (int i = 0; i < 20; ++i) many[i] = Position * i;",
        )
        .replace("b, 1);", "b, 1) + many[int(uv.x * 20.0)];");
    player.load(files.write("wide.slang", &shader))?;
    let error = player.wait().unwrap_err();
    assert!(error.code == "driver-refused" && error.message.contains("wgpu refuses"), "{error}");
    Ok(())
}
