mod files;

use files::Files;
use halation::*;
use std::sync::atomic::{AtomicUsize, Ordering};

#[test]
fn a_viewport_is_fitted_by_whole_multiples() -> Result<()> {
    let fitted = Frame::default().fit_viewport((100, 50), (330, 200), Fit::WholeMultiples)?;
    assert_eq!(fitted, Rect { x: 15, y: 25, width: 300, height: 150 });
    Ok(())
}

#[test]
fn a_preset_compiles_for_each_target() -> Result<()> {
    let files = Files::new();
    let preset = files.context.open(files.path("tint.slangp"), &Default::default())?;
    assert_eq!(preset.shaders(), [files.path("tint.slang")]);
    for (target, mark) in
        [("wgsl", &b"@fragment"[..]), ("glsl:330", b"#version 330"), ("spirv", &[3, 2, 0x23, 7])]
    {
        let compiled = files.context.compile(&preset, target, &Default::default())?;
        assert_eq!(compiled.target(), target);
        let fragment = &compiled.programs()[0].fragment;
        assert!(fragment.code.windows(mark.len()).any(|each| each == mark));
        assert_eq!(fragment.textures[1].name, "OriginalHistory1");
        assert_eq!(fragment.uniforms.as_ref().unwrap().members[1].offset, 64);
        assert_eq!(compiled.menu()?[0].kind, ParameterKind::Integer);
    }
    Ok(())
}

#[test]
fn an_error_has_its_file_and_line() {
    let files = Files::new();
    let path = files.write("broken.slangp", "shaders = 1\nshader0 = nowhere.slang\n");
    let error = files.context.open(&path, &Default::default()).err().unwrap();
    assert_eq!(
        (error.code.as_str(), error.file.as_ref(), error.line),
        ("file-not-found", Some(&path), Some(2))
    );
    assert!(error.to_string().contains("broken.slangp:2"));
    assert_eq!(
        files.context.pack(&[&path], &["wgsl"], &Default::default()).unwrap_err().line,
        Some(2)
    );
    assert_eq!(files.context.open("a\0b", &Default::default()).err().unwrap().code, "bad-argument");
    let list = files.context.list_presets(files.path("")).unwrap();
    assert_eq!(
        list.iter().map(|each| (each.name.as_str(), each.passes.is_ok())).collect::<Vec<_>>(),
        [("broken", false), ("tint", true)]
    );
}

#[test]
fn values_are_saved_and_packed() -> Result<()> {
    let files = Files::new();
    let mut preset = files.context.open(files.path("tint.slangp"), &Default::default())?;
    preset.set_parameter("GREEN", 77.0)?;
    preset.save(files.path("mine.slangp"), SaveForm::Simple)?;
    let pack = files.context.pack(&[files.path("mine.slangp")], &["wgsl"], &Default::default())?;
    let packed = files.context.open_pack(&pack, &Default::default())?;
    drop(pack);
    assert_eq!(packed.packed_targets()?, ["wgsl"]);
    assert_eq!(packed.parameters()[0].value, 77.0);
    assert_eq!(preset.followed_by(&preset)?.shaders().len(), 2);
    Ok(())
}

#[test]
fn a_panic_in_the_log_does_not_reach_the_library() -> Result<()> {
    static WARNINGS: AtomicUsize = AtomicUsize::new(0);
    let files = Files::new();
    let log = |_: &Error| panic!("warning {}", WARNINGS.fetch_add(1, Ordering::Relaxed));
    let context = Context::with_options(&ContextOptions {
        no_cache: true,
        log: Some(log),
        ..Default::default()
    })?;
    let path =
        files.write("odd.slangp", "shaders = 1\nshader0 = tint.slang\nwrap_mode0 = sideways\n");
    assert_eq!(context.open(path, &Default::default())?.warnings().len(), 1);
    assert_eq!(WARNINGS.load(Ordering::Relaxed), 1);
    Ok(())
}

#[test]
fn a_player_draws_pixels_while_another_thread_sets_values() -> Result<()> {
    let files = Files::new();
    let mut player = Player::new(&files.context)?;
    player.attach_offscreen(None)?;
    player.load(files.path("tint.slangp"))?;
    player.wait()?;
    let controls = player.controls();
    std::thread::spawn(move || controls.set_parameter("GREEN", 50.0)).join().unwrap()?;

    let mut screen = [0; 4];
    let mut draw = |input: &[u8]| {
        let format = PixelFormat::Rgba32;
        player.draw_pixels(
            &Frame::default(),
            Pixels::new(input, format, 1, 1),
            Pixels::new(&mut screen, format, 1, 1),
        )
    };
    draw(&[1, 2, 3, 255])?;
    draw(&[4, 5, 6, 255])?;
    assert_eq!(draw(&[7, 8, 9]).unwrap_err().code, "bad-argument");
    assert_eq!(screen, [4, 50, 3, 255]);

    let controls = player.controls();
    drop(player);
    assert_eq!(controls.parameter("GREEN")?, 50.0);
    Ok(())
}
