use super::buffers::buffer_with;
use super::formats;
use super::images::Image;
use super::pipelines::{Pipeline, Pipelines};
use super::plan::{Plan, Step};
use crate::ffi::sized;
use crate::{Error, Result};
use halation_sys as sys;
use std::{collections::HashMap, num::NonZeroU64, sync::Arc};
use wgpu::{BindGroupEntry, BindingResource, TextureUsages};

/// Records plans. It is public only so that Halation's own tests can give it theirs.
pub struct Renderer {
    device: wgpu::Device,
    pub(super) pipelines: Arc<Pipelines>,
    images: Vec<Option<Image>>,
    samplers: HashMap<[u32; 3], wgpu::Sampler>,
}

fn sampler_key(input: &sys::halation_texture_input) -> [u32; 3] {
    [input.filter, input.mip, input.wrap]
}

fn new_sampler(device: &wgpu::Device, input: &sys::halation_texture_input) -> wgpu::Sampler {
    let filter = if input.filter == sys::HALATION_FILTER_LINEAR {
        wgpu::FilterMode::Linear
    } else {
        wgpu::FilterMode::Nearest
    };
    let wrap = match input.wrap {
        sys::HALATION_WRAP_REPEAT => wgpu::AddressMode::Repeat,
        sys::HALATION_WRAP_MIRRORED_REPEAT => wgpu::AddressMode::MirrorRepeat,
        _ => wgpu::AddressMode::ClampToEdge,
    };
    device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: wrap,
        address_mode_v: wrap,
        mag_filter: filter,
        min_filter: filter,
        mipmap_filter: if input.mip == sys::HALATION_MIP_LINEAR {
            wgpu::MipmapFilterMode::Linear
        } else {
            wgpu::MipmapFilterMode::Nearest
        },
        lod_max_clamp: if input.mip == sys::HALATION_MIP_OFF { 0.0 } else { 32.0 },
        ..Default::default()
    })
}

impl Renderer {
    /// `output_format` is what outputs are expected to have.
    pub fn new(device: &wgpu::Device, output_format: wgpu::TextureFormat) -> Self {
        let pipelines = Arc::new(Pipelines::new(device, output_format));
        Self { device: device.clone(), pipelines, images: Vec::new(), samplers: HashMap::new() }
    }

    /// Returns the traits that plans must be made for.
    pub fn traits(&self) -> sys::halation_device_traits {
        let limits = self.device.limits();
        sized!(halation_device_traits,
            largest_side: limits.max_texture_dimension_2d,
            uniform_alignment: limits.min_uniform_buffer_offset_alignment,
            unfilterable_formats: formats::unfilterable(self.device.features()),
            no_border_clamp: true,
            clip_y_is_up: true,
            no_mipmap_generation: true,
            no_scissored_clear: true,
            runs_any_program: true,
            compiles_at_first_draw: self.device.adapter_info().device_type == wgpu::DeviceType::Cpu,
        )
    }

    /// wgpu would only find these faults later, and would panic over them.
    pub(super) fn check_targets(
        &self,
        input: &wgpu::Texture,
        layer: u32,
        output: &wgpu::Texture,
    ) -> Result<()> {
        let suits = |texture: &wgpu::Texture, usage| {
            let holds_colors = matches!(
                texture.format().sample_type(None, None),
                Some(wgpu::TextureSampleType::Float { .. })
            );
            holds_colors
                && texture.usage().contains(usage)
                && texture.sample_count() == 1
                && texture.dimension() == wgpu::TextureDimension::D2
        };
        if !suits(input, TextureUsages::TEXTURE_BINDING) {
            return Err(Error::bad_argument(
                "the input must be a 2D texture of colours, with TEXTURE_BINDING",
            ));
        }
        if input.format().is_srgb() {
            return Err(Error::bad_argument(
                "the input has an sRGB format, which would darken the picture; give it a plain one such as Rgba8Unorm",
            ));
        }
        if layer >= input.depth_or_array_layers() {
            return Err(Error::bad_argument(format!("the input has no layer {layer}")));
        }
        if !suits(output, TextureUsages::RENDER_ATTACHMENT) || input == output {
            return Err(Error::bad_argument(
                "the output must be another 2D texture of colours, with RENDER_ATTACHMENT",
            ));
        }
        Ok(())
    }

    /// # Safety
    /// The plan must be valid, for the target `wgsl` and for this renderer's traits.
    pub unsafe fn record(
        &mut self,
        plan: &sys::halation_plan,
        encoder: &mut wgpu::CommandEncoder,
        input: &wgpu::Texture,
        layer: u32,
        output: &wgpu::Texture,
    ) -> Result<()> {
        // SAFETY: as the caller promises.
        let plan = unsafe { Plan::new(plan) };
        if plan.drops_images() {
            self.images.clear();
        }
        self.images.resize_with(plan.image_count() as usize, || None);
        self.pipelines.set_output_format(output.format());
        // The buffer comes first, because creating it is the call that reports a lost device.
        let recorded = self.uniforms_and_quads(plan).and_then(|buffer| {
            self.update_images(plan, encoder, input, layer, output)?;
            self.record_steps(plan, encoder, &buffer)
        });
        // A surface cannot be configured again while a view of its texture lives.
        for (index, slot) in (0..).zip(&mut self.images) {
            slot.take_if(|_| {
                matches!(
                    plan.image(index).role,
                    sys::HALATION_IMAGE_INPUT | sys::HALATION_IMAGE_OUTPUT
                )
            });
        }
        recorded
    }

    // Each frame has a buffer of its own, so several frames may share one submission.
    fn uniforms_and_quads(&self, plan: Plan) -> Result<wgpu::Buffer> {
        let mut contents = plan.uniform_bytes().to_vec();
        plan.draws().for_each(|step| contents.extend(step.quad()));
        buffer_with(
            &self.device,
            &contents,
            wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::VERTEX,
        )
    }

    fn update_images(
        &mut self,
        plan: Plan,
        encoder: &mut wgpu::CommandEncoder,
        input: &wgpu::Texture,
        layer: u32,
        output: &wgpu::Texture,
    ) -> Result<()> {
        for (index, slot) in (0..).zip(&mut self.images) {
            match plan.image(index).role {
                sys::HALATION_IMAGE_INPUT => *slot = Some(Image::of_host(input, layer)),
                sys::HALATION_IMAGE_OUTPUT => *slot = Some(Image::of_host(output, 0)),
                sys::HALATION_IMAGE_UNUSED => *slot = None,
                _ => Image::update(slot, &self.device, encoder, plan, index)?,
            }
        }
        Ok(())
    }

    fn record_steps(
        &mut self,
        plan: Plan,
        encoder: &mut wgpu::CommandEncoder,
        buffer: &wgpu::Buffer,
    ) -> Result<()> {
        let pipelines = plan
            .draws()
            .map(|step| self.pipelines.for_step(plan, step))
            .collect::<Result<Vec<_>>>()?;
        for input in plan.draws().flat_map(Step::textures) {
            self.samplers
                .entry(sampler_key(input))
                .or_insert_with(|| new_sampler(&self.device, input));
        }
        let quads = plan.uniform_bytes().len() as u64;
        let mut draws = (0_u32..).step_by(4).zip(pipelines);
        for step in plan.steps() {
            let levels = if step.is_draw() {
                step.level..step.level + 1
            } else {
                0..plan.image(step.image).levels
            };
            for level in levels {
                let mut pass = self.begin_pass(encoder, plan, step, level);
                if let Some((first_vertex, pipeline)) =
                    step.is_draw().then(|| draws.next()).flatten()
                {
                    self.bind(&mut pass, step, &pipeline, buffer);
                    pass.set_vertex_buffer(
                        0,
                        buffer.slice(
                            quads + u64::from(first_vertex) * size_of::<[f32; 4]>() as u64..,
                        ),
                    );
                    pass.draw(0..4, 0..1);
                }
            }
        }
        Ok(())
    }

    fn image(&self, index: u32) -> &Image {
        self.images[index as usize].as_ref().expect("a step uses an image that the plan lacks")
    }

    fn begin_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        plan: Plan,
        step: Step,
        level: u32,
    ) -> wgpu::RenderPass<'a> {
        let image = plan.image(step.image);
        let is_whole = [step.scissor.width, step.scissor.height]
            == [image.width, image.height].map(|side| (side >> level).max(1));
        let black = if step.clears_opaque { wgpu::Color::BLACK } else { wgpu::Color::TRANSPARENT };
        let load = if is_whole || !step.is_draw() {
            wgpu::LoadOp::Clear(black)
        } else {
            wgpu::LoadOp::Load
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("Halation"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.image(step.image).levels[level as usize],
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        })
    }

    fn bind(
        &self,
        pass: &mut wgpu::RenderPass,
        step: Step,
        pipeline: &Pipeline,
        buffer: &wgpu::Buffer,
    ) {
        let entry = |binding, resource| BindGroupEntry { binding, resource };
        let blocks = step.blocks().map(|block| {
            let range = wgpu::BufferBinding {
                buffer,
                offset: block.offset.into(),
                size: NonZeroU64::new(block.size.into()),
            };
            entry(block.slot, BindingResource::Buffer(range))
        });
        let textures = step.textures().iter().map(|input| {
            let image = self.image(input.image);
            let view = step
                .level
                .checked_sub(1)
                .map_or(&image.whole, |above| &image.levels[above as usize]);
            entry(input.slot, BindingResource::TextureView(view))
        });
        let samplers = step.textures().iter().map(|input| {
            entry(input.sampler_slot, BindingResource::Sampler(&self.samplers[&sampler_key(input)]))
        });
        let groups: [Vec<_>; 3] = [blocks.collect(), textures.collect(), samplers.collect()];

        pass.set_pipeline(&pipeline.handle);
        for (index, (layout, entries)) in (0..).zip(pipeline.layouts.iter().zip(&groups)) {
            pass.set_bind_group(
                index,
                &self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                    label: None,
                    layout,
                    entries,
                }),
                &[],
            );
        }
        let sys::halation_rect { x, y, width, height } = step.viewport;
        pass.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
        pass.set_scissor_rect(
            step.scissor.x as u32,
            step.scissor.y as u32,
            step.scissor.width,
            step.scissor.height,
        );
    }
}
