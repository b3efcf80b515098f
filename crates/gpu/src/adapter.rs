//! Finding an adapter, and getting memory, programs and errors from it.

use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, bail, ensure};
use pondlife_io::{available_memory, grouped};
use wgpu::{BindGroup, Buffer, BufferUsages, ComputePipeline, DeviceType};

/// The most bytes that a dispatch is told directly.
const IMMEDIATE_BYTES: u32 = 32;

/// An open adapter.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) name: String,
    kind: DeviceType,
    /// The most bytes in a buffer.
    pub(crate) buffer_limit: u64,
    fault: Arc<OnceLock<String>>,
    pub(crate) pond: Arc<OnceLock<crate::pond::Programs>>,
}

impl Gpu {
    /// Opens the most capable adapter, or the first whose name has `WGPU_ADAPTER_NAME` in it.
    pub fn open() -> Result<Arc<Self>> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
        ensure!(
            !adapters.is_empty(),
            "no GPU was found; install a Vulkan, Metal or Direct3D 12 driver, or run without the GPU"
        );
        let wanted = std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default();
        let names: Vec<_> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
        let adapters = adapters.into_iter().zip(&names);
        let adapters =
            adapters.filter(|(_, name)| name.to_lowercase().contains(&wanted.to_lowercase()));
        let (adapter, _) = adapters
            .min_by_key(|(adapter, _)| rank(adapter.get_info().device_type))
            .with_context(|| {
                format!(
                    "no adapter has WGPU_ADAPTER_NAME, {wanted:?}, in its name; there is {}",
                    names.join(" and ")
                )
            })?;
        Self::on(&adapter).map(Arc::new)
    }

    fn on(adapter: &wgpu::Adapter) -> Result<Self> {
        let (info, limits) = (adapter.get_info(), adapter.limits());
        let name = match info.device_type {
            DeviceType::Cpu => format!("{}, which is software and not a GPU", info.name),
            _ => format!("{} ({})", info.name, info.backend),
        };
        let buffer_limit = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
        let request = adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: wgpu::Features::IMMEDIATES,
            required_limits: wgpu::Limits { max_immediate_size: IMMEDIATE_BYTES, ..limits },
            ..Default::default()
        });
        let (device, queue) =
            pollster::block_on(request).map_err(|error| anyhow!("cannot use {name}: {error}"))?;

        let fault = Arc::<OnceLock<String>>::default();
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error| _ = on_error.set(error.to_string())));
        device.set_device_lost_callback(move |_, why| {
            _ = on_loss.set(format!("the device was lost. {why}").trim().to_owned());
        });
        let (kind, pond) = (info.device_type, Arc::default());
        Ok(Self { device, queue, name, kind, buffer_limit, fault, pond })
    }

    /// What to tell users that it is. Software says so.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is a program that stands in for a GPU.
    pub fn is_software(&self) -> bool {
        self.kind == DeviceType::Cpu
    }

    /// The same adapter, as if no buffer could have more than `bytes`. Worlds are split to fit.
    pub fn with_buffer_limit(&self, bytes: u64) -> Arc<Self> {
        Arc::new(Self { buffer_limit: self.buffer_limit.min(bytes), ..self.clone() })
    }

    /// Gives the device up, as a driver's reset would. All that is on it fails from then on.
    pub fn lose(&self) {
        self.device.destroy();
    }

    /// Fails if anything has gone wrong on the device.
    pub(crate) fn check(&self) -> Result<()> {
        self.fault.get().map_or(Ok(()), |fault| Err(self.failure(fault)))
    }

    pub(crate) fn failure(&self, cause: impl std::fmt::Display) -> anyhow::Error {
        let cause = self.fault.get().cloned().unwrap_or_else(|| cause.to_string());
        anyhow!("the GPU, {}, has failed: {cause}", self.name)
    }

    /// Buffers of zeros for shaders, or else an error that says how much was wanted.
    pub(crate) fn storage(&self, sizes: impl IntoIterator<Item = u64>) -> Result<Vec<Buffer>> {
        let sizes = Vec::from_iter(sizes);
        let total: u64 = sizes.iter().sum();
        let too_large = || {
            let megabytes = grouped(total.div_ceil(1 << 20));
            anyhow!(
                "the GPU, {}, has too little memory for the {megabytes} MiB needed; choose a smaller size",
                self.name
            )
        };
        // These lend the machine's own memory, and may promise more than there is.
        if matches!(self.kind, DeviceType::Cpu | DeviceType::IntegratedGpu)
            && total > available_memory()
        {
            bail!(too_large());
        }
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let make = |size| {
            let scope = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
            let buffer = self.buffer(size, usage);
            pollster::block_on(scope.pop()).map_or(Ok(buffer), |_| Err(too_large()))
        };
        let buffers = sizes.into_iter().map(make).collect::<Result<_>>()?;
        self.check().map(|()| buffers)
    }

    /// A buffer for [`Batch::read`](crate::batch::Batch::read) to go through.
    pub(crate) fn porch(&self, size: u64) -> Buffer {
        self.buffer(size, BufferUsages::MAP_READ | BufferUsages::COPY_DST)
    }

    pub(crate) fn buffer(&self, size: u64, usage: BufferUsages) -> Buffer {
        let descriptor =
            wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        self.device.create_buffer(&descriptor)
    }

    /// Compiles a shader's entry points. Each has the layout of the bindings that it uses.
    pub(crate) fn compile<const N: usize>(
        &self,
        source: &str,
        entries: [&str; N],
    ) -> [ComputePipeline; N] {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let descriptor = wgpu::ShaderModuleDescriptor { label: None, source };
        // Counting a loop's rounds in case it never ends keeps drivers from unrolling it.
        let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..Default::default() };
        // SAFETY: every loop in this crate's shaders counts up to a bound.
        let module = unsafe { self.device.create_shader_module_trusted(descriptor, checks) };
        entries.map(|entry| {
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry),
                layout: None,
                module: &module,
                entry_point: Some(entry),
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            })
        })
    }

    /// Gives a program its buffers, each with the number of its binding.
    pub(crate) fn bind(&self, program: &ComputePipeline, buffers: &[(u32, &Buffer)]) -> BindGroup {
        let entry = |&(binding, buffer): &(u32, _)| wgpu::BindGroupEntry {
            binding,
            resource: Buffer::as_entire_binding(buffer),
        };
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &program.get_bind_group_layout(0),
            entries: &buffers.iter().map(entry).collect::<Vec<_>>(),
        })
    }

    /// How many times over work counts towards a submission. Software would keep Ctrl-C waiting.
    pub(crate) fn slowness(&self) -> f64 {
        if self.is_software() { 32.0 } else { 1.0 }
    }

    /// The most workgroups along one side of a dispatch.
    pub(crate) fn dispatch_limit(&self) -> u32 {
        self.device.limits().max_compute_workgroups_per_dimension
    }
}

/// The lower, the more capable.
fn rank(kind: DeviceType) -> u8 {
    match kind {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    }
}

/// Cuts `height` rows into bands of nearly one height, and at most `most`.
pub(crate) fn bands(height: u32, most: u32) -> impl Iterator<Item = std::ops::Range<u32>> {
    let count = u64::from(height.div_ceil(most));
    let edge = move |band: u64| (band * u64::from(height) / count) as u32;
    (0..count).map(move |band| edge(band)..edge(band + 1))
}
