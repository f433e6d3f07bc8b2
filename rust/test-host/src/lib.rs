//! Lets the tests in C++ carry out their plans with the crate. tests/support/wgpu_host.hpp declares
//! these functions. A fault that wgpu finds is a panic, which ends the tests.
#![allow(clippy::missing_safety_doc)]

use halation::Renderer;
use halation_sys as sys;
use std::ffi::{CStr, c_char};
use std::sync::LazyLock;

#[path = "../../halation/tests/gpu/mod.rs"]
mod gpu;

static GPU: LazyLock<gpu::Gpu> = LazyLock::new(gpu::Gpu::open);

#[repr(C)]
pub struct Pixels {
    bytes: *mut u8,
    width: u32,
    height: u32,
    layers: u32,
}

impl Pixels {
    unsafe fn bytes<'a>(&self) -> &'a mut [u8] {
        unsafe {
            std::slice::from_raw_parts_mut(
                self.bytes,
                (4 * self.width * self.height * self.layers) as usize,
            )
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn wgpu_host_create(traits: &mut sys::halation_device_traits) -> Box<Renderer> {
    let renderer = Renderer::new(&GPU.device, gpu::FORMAT);
    *traits = renderer.traits();
    Box::new(renderer)
}

#[unsafe(no_mangle)]
pub extern "C" fn wgpu_host_free(_: Box<Renderer>) {}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wgpu_host_draw(
    renderer: &mut Renderer,
    plan: &sys::halation_plan,
    input: &Pixels,
    layer: u32,
    output: &Pixels,
) -> bool {
    let [from, to] =
        [input, output].map(|each| GPU.texture(each.width, each.height, unsafe { each.bytes() }));
    let recorded =
        GPU.submit(|encoder| unsafe { renderer.record(plan, encoder, &from, layer, &to) });
    unsafe { output.bytes() }.copy_from_slice(&GPU.read(&to));
    recorded.inspect_err(|error| eprintln!("{error}")).is_ok()
}

/// Returns whether wgpu takes a stage, and prints why not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wgpu_host_takes(code: *const c_char) -> bool {
    let source = wgpu::ShaderSource::Wgsl(unsafe { CStr::from_ptr(code) }.to_string_lossy());
    let scope = GPU.device.push_error_scope(wgpu::ErrorFilter::Validation);
    drop(GPU.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }));
    pollster::block_on(scope.pop()).inspect(|error| eprintln!("{error}")).is_none()
}
