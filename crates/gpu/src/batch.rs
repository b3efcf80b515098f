//! Work for the card, sent in pieces too short to trouble a desktop's watchdog.

use std::sync::mpsc;

use anyhow::Result;
use wgpu::{BindGroup, Buffer, CommandEncoder, ComputePipeline, SubmissionIndex};

use crate::adapter::Gpu;

/// The most dispatches in a submission, however small they are.
const MAX_DISPATCHES: u32 = 128;

/// Commands on their way. At most two submissions are in flight, so that the card neither waits
/// for the processor nor falls far behind it.
pub(crate) struct Batch<'a> {
    gpu: &'a Gpu,
    pub encoder: CommandEncoder,
    /// The share of a submission that is used.
    load: f64,
    in_flight: Option<SubmissionIndex>,
}

impl<'a> Batch<'a> {
    pub fn new(gpu: &'a Gpu) -> Self {
        let encoder = gpu.device.create_command_encoder(&Default::default());
        Self { gpu, encoder, load: 0.0, in_flight: None }
    }

    /// Runs a program on `groups` across and down, and tells it `numbers`.
    pub fn dispatch(
        &mut self,
        (program, buffers): (&ComputePipeline, &BindGroup),
        numbers: &[u32],
        groups: [u32; 2],
    ) {
        let mut pass = self.encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(program);
        pass.set_bind_group(0, buffers, &[]);
        pass.set_immediates(0, bytemuck::cast_slice(numbers));
        pass.dispatch_workgroups(groups[0], groups[1], 1);
        self.load += 1.0 / f64::from(MAX_DISPATCHES);
    }

    /// Notes that the latest commands take up a share of a submission, and sends a full one.
    pub fn spend(&mut self, share: f64) -> Result<()> {
        self.load += share;
        if self.load < 1.0 { Ok(()) } else { self.send() }
    }

    /// Sends what is left, and waits for it all.
    pub fn finish(&mut self) -> Result<()> {
        self.send()?;
        self.in_flight.take().map_or(Ok(()), |last| self.wait_for(last))
    }

    /// Finishes, and lends some of a buffer's bytes, which come through a `porch`.
    pub fn read<T>(
        &mut self,
        source: &Buffer,
        bytes: std::ops::Range<u64>,
        porch: &Buffer,
        look: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let (length, (sender, mapped)) = (bytes.end - bytes.start, mpsc::channel());
        self.encoder.copy_buffer_to_buffer(source, bytes.start, porch, 0, length);
        self.encoder.map_buffer_on_submit(porch, wgpu::MapMode::Read, ..length, move |result| {
            _ = sender.send(result);
        });
        self.finish()?;
        // Another thread's poll may be the one that calls back.
        let gpu = self.gpu;
        mapped.recv().map_err(|error| gpu.failure(error))?.map_err(|error| gpu.failure(error))?;
        let seen = look(&porch.get_mapped_range(..length).map_err(|error| gpu.failure(error))?);
        porch.unmap();
        Ok(seen)
    }

    fn send(&mut self) -> Result<()> {
        let next = self.gpu.device.create_command_encoder(&Default::default());
        let sent = self.gpu.queue.submit([std::mem::replace(&mut self.encoder, next).finish()]);
        let sent = sent.ok_or_else(|| self.gpu.failure("it takes no more work"))?;
        self.load = 0.0;
        self.in_flight.replace(sent).map_or_else(|| self.gpu.check(), |last| self.wait_for(last))
    }

    fn wait_for(&self, submission: SubmissionIndex) -> Result<()> {
        let wait = wgpu::PollType::Wait { submission_index: Some(submission), timeout: None };
        self.gpu.device.poll(wait).map_err(|error| self.gpu.failure(error))?;
        self.gpu.check()
    }
}
