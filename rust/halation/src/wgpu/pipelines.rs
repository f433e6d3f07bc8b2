use super::formats;
use super::plan::{Plan, Step};
use crate::{Error, Result};
use halation_sys as sys;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};
use wgpu::{BindGroupLayoutEntry, BindingType, ShaderStages, TextureFormat, TextureSampleType};

pub struct Pipeline {
    pub handle: wgpu::RenderPipeline,
    /// For buffers, textures and samplers.
    pub layouts: [wgpu::BindGroupLayout; 3],
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    code: u64,
    format: TextureFormat,
    masks_alpha: bool,
    sample_types: Vec<TextureSampleType>,
}

/// The drawing thread and the library's workers share these.
pub struct Pipelines {
    device: wgpu::Device,
    built: Mutex<HashMap<Key, Arc<Pipeline>>>,
    output_format: Mutex<TextureFormat>,
    last_refusal: Mutex<Option<String>>,
}

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, output_format: TextureFormat) -> Self {
        Self {
            device: device.clone(),
            built: Mutex::default(),
            output_format: output_format.into(),
            last_refusal: Mutex::default(),
        }
    }

    pub fn set_output_format(&self, format: TextureFormat) {
        *locked(&self.output_format) = format;
    }

    pub fn last_refusal(&self) -> Option<String> {
        locked(&self.last_refusal).clone()
    }

    pub fn forget(&self, code: u64) {
        locked(&self.built).retain(|key, _| key.code != code);
    }

    /// Builds a rehearsal's pipelines on as many threads as leave one core to the game.
    pub fn prepare(&self, plan: Plan) -> Result<()> {
        let mut jobs: HashMap<_, _> =
            plan.draws().map(|step| (self.key_of(plan, step), Job::of(step))).collect();
        jobs.retain(|key, _| !locked(&self.built).contains_key(key));
        let helpers = std::thread::available_parallelism()
            .map_or(0, |cores| cores.get().saturating_sub(2))
            .min(jobs.len().saturating_sub(1));
        let jobs = Mutex::new(jobs.into_iter());
        let work = || {
            std::iter::from_fn(|| locked(&jobs).next())
                .try_for_each(|(key, job)| self.build(key, &job).map(drop))
        };
        std::thread::scope(|scope| {
            let helpers: Vec<_> = (0..helpers).map(|_| scope.spawn(work)).collect();
            let own = work();
            helpers
                .into_iter()
                .map(|helper| {
                    helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                })
                .fold(own, Result::and)
        })
    }

    /// This builds the pipeline only if no rehearsal has had the same draw.
    pub fn for_step(&self, plan: Plan, step: Step) -> Result<Arc<Pipeline>> {
        let key = self.key_of(plan, step);
        let found = locked(&self.built).get(&key).cloned();
        found.map_or_else(|| self.build(key, &Job::of(step)), Ok)
    }

    fn key_of(&self, plan: Plan, step: Step) -> Key {
        let image = plan.image(step.image);
        let is_output = image.role == sys::HALATION_IMAGE_OUTPUT;
        let sample_type = |input: &sys::halation_texture_input| {
            formats::numbered(plan.image(input.image).format)
                .sample_type(None, Some(self.device.features()))
                .unwrap_or_default()
        };
        Key {
            code: step.code_id,
            format: if is_output {
                *locked(&self.output_format)
            } else {
                formats::numbered(image.format)
            },
            masks_alpha: step.masks_alpha,
            sample_types: step.textures().iter().map(sample_type).collect(),
        }
    }

    fn build(&self, key: Key, job: &Job) -> Result<Arc<Pipeline>> {
        // Without these scopes, wgpu panics over a shader that it refuses.
        let scopes = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal]
            .map(|filter| self.device.push_error_scope(filter));
        let pipeline = Arc::new(job.run(&self.device, &key));
        let mut refusal = None;
        for scope in scopes.into_iter().rev() {
            // On a native device, a scope has its answer at once.
            if let Poll::Ready(Some(error)) =
                std::pin::pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop()))
            {
                refusal = Some(format!("wgpu refuses the shader: {error}"));
            }
        }
        if let Some(cause) = refusal {
            *locked(&self.last_refusal) = Some(cause.clone());
            return Err(Error::new("driver-refused", cause));
        }
        locked(&self.built).insert(key, pipeline.clone());
        Ok(pipeline)
    }
}

/// What building needs from a step, in a form that other threads may hold.
struct Job<'a> {
    sources: [std::borrow::Cow<'a, str>; 2],
    blocks: Vec<sys::halation_uniform_range>,
    textures: &'a [sys::halation_texture_input],
}

impl<'a> Job<'a> {
    fn of(step: Step<'a>) -> Self {
        Self { sources: step.sources(), blocks: step.blocks().collect(), textures: step.textures() }
    }

    fn layouts(&self, device: &wgpu::Device, key: &Key) -> [wgpu::BindGroupLayout; 3] {
        let entry =
            |binding, visibility, ty| BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let buffer = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let buffers = self
            .blocks
            .iter()
            .map(|block| entry(block.slot, ShaderStages::VERTEX_FRAGMENT, buffer))
            .collect();
        let (textures, samplers) = (self.textures.iter().zip(&key.sample_types))
            .map(|(input, &sample_type)| {
                let texture = BindingType::Texture {
                    sample_type,
                    view_dimension: wgpu::TextureViewDimension::D2,
                    multisampled: false,
                };
                let sampler = BindingType::Sampler(match sample_type {
                    TextureSampleType::Float { filterable: true } => {
                        wgpu::SamplerBindingType::Filtering
                    }
                    _ => wgpu::SamplerBindingType::NonFiltering,
                });
                (
                    entry(input.slot, ShaderStages::FRAGMENT, texture),
                    entry(input.sampler_slot, ShaderStages::FRAGMENT, sampler),
                )
            })
            .unzip();
        [buffers, textures, samplers].map(|entries: Vec<_>| {
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries: &entries,
            })
        })
    }

    fn run(&self, device: &wgpu::Device, key: &Key) -> Pipeline {
        let layouts = self.layouts(device, key);
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &layouts.each_ref().map(Some),
            ..Default::default()
        });
        let [vertex, fragment] = self.sources.each_ref().map(|source| {
            device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: None,
                source: wgpu::ShaderSource::Wgsl(source.as_ref().into()),
            })
        });
        let quad = wgpu::VertexBufferLayout {
            array_stride: size_of::<[f32; 4]>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2],
        };
        let write_mask =
            if key.masks_alpha { wgpu::ColorWrites::COLOR } else { wgpu::ColorWrites::ALL };
        let handle = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("Halation"),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &vertex,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[Some(quad)],
            },
            fragment: Some(wgpu::FragmentState {
                module: &fragment,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState {
                    format: key.format,
                    blend: None,
                    write_mask,
                })],
            }),
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Pipeline { handle, layouts }
    }
}
