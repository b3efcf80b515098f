//! What a bot has beyond the pond's: registers, a call stack, interrupts, an inbox and links.

use bytemuck::{Pod, Zeroable};

use crate::habitat::Direction;

/// The most registers.
pub const REGISTERS: usize = 4;
/// The most return addresses.
pub const STACK: usize = 4;

/// All zeros at birth, and for life in a world with none of these things.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Mind {
    /// Each holds a number as a genome cell does.
    pub registers: [u8; REGISTERS],
    /// The latest return address first, and zeros beyond the depth.
    stack: [u8; STACK],
    handlers: [u8; Interrupt::ALL.len()],
    /// A bit for each interrupt that is enabled, and above those one for each that is pending.
    interrupts: u8,
    /// From the low bits: the stack's depth, the source, [`IS_LOW`] and [`IS_UNREAD`].
    notes: u8,
    message: u8,
    /// A bit for each direction. A link counts only while both ends have it.
    pub links: u8,
}

/// Something that can break into a bot's program at the start of a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interrupt {
    /// It survived a bite, or its genome was attacked.
    Attacked,
    /// A neighbour sent it a value.
    Message,
    /// Its energy has fallen below `mind.low_energy`.
    Hungry,
    /// Its last step went nowhere.
    Blocked,
}

const DEPTH: u8 = 0b111;
const SOURCE_SHIFT: u32 = 3;
const IS_LOW: u8 = 1 << 6;
const IS_UNREAD: u8 = 1 << 7;
const PENDING_SHIFT: u32 = 4;

impl Interrupt {
    /// Of several that are pending, the first is taken first.
    pub const ALL: [Self; 4] = [Self::Attacked, Self::Message, Self::Hungry, Self::Blocked];
    pub(crate) const NAMES: [&str; 4] = ["attacked", "message", "hungry", "blocked"];

    /// Its name in a program.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    #[inline(always)]
    fn bit(self) -> u8 {
        1 << self as u8
    }
}

impl Mind {
    /// The return addresses, latest first.
    pub fn stack(&self) -> &[u8] {
        &self.stack[..usize::from(self.notes & DEPTH)]
    }

    /// The cell that an interrupt leads to, unless it is masked.
    #[inline(always)]
    pub fn handler(&self, interrupt: Interrupt) -> Option<u8> {
        (self.interrupts & interrupt.bit() != 0).then_some(self.handlers[interrupt as usize])
    }

    /// The interrupt that its next turn starts with.
    #[inline(always)]
    pub fn pending(&self) -> Option<Interrupt> {
        Interrupt::ALL.get((self.interrupts >> PENDING_SHIFT).trailing_zeros() as usize).copied()
    }

    /// The last value that it was sent, until it has read that.
    #[inline(always)]
    pub fn unread(&self) -> Option<u8> {
        (self.notes & IS_UNREAD != 0).then_some(self.message)
    }

    /// Where the last message or attack came from.
    #[inline(always)]
    pub fn source(&self) -> Direction {
        Direction::new(self.notes >> SOURCE_SHIFT)
    }

    /// With `room` addresses already there, the oldest is forgotten.
    #[inline(always)]
    pub(crate) fn push(&mut self, address: u8, room: u8) {
        let depth = ((self.notes & DEPTH) + 1).min(room);
        let stack = u64::from(u32::from_le_bytes(self.stack)) << 8 | u64::from(address);
        self.stack = ((stack & ((1 << (8 * depth)) - 1)) as u32).to_le_bytes();
        self.notes = self.notes & !DEPTH | depth;
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<u8> {
        let address = (self.notes & DEPTH > 0).then_some(self.stack[0])?;
        self.stack = (u32::from_le_bytes(self.stack) >> 8).to_le_bytes();
        self.notes -= 1;
        Some(address)
    }

    #[inline(always)]
    pub(crate) fn set_handler(&mut self, interrupt: Interrupt, address: u8) {
        self.handlers[interrupt as usize] = address;
        self.unmask(interrupt);
    }

    #[inline(always)]
    pub(crate) fn unmask(&mut self, interrupt: Interrupt) {
        self.interrupts |= interrupt.bit();
    }

    /// What happens while an interrupt is masked is missed.
    #[inline(always)]
    pub(crate) fn mask(&mut self, interrupt: Interrupt) {
        self.interrupts &= !(interrupt.bit() | interrupt.bit() << PENDING_SHIFT);
    }

    #[inline(always)]
    pub(crate) fn raise(&mut self, interrupt: Interrupt) {
        self.interrupts |= (self.interrupts & interrupt.bit()) << PENDING_SHIFT;
    }

    /// Raises an interrupt that a neighbour caused, by acting in `direction`.
    #[inline(always)]
    pub(crate) fn alert(&mut self, interrupt: Interrupt, direction: Direction) {
        self.notes =
            self.notes & !(7 << SOURCE_SHIFT) | direction.opposite().number() << SOURCE_SHIFT;
        self.raise(interrupt);
    }

    /// Whether any interrupt is enabled, which is rare.
    #[inline(always)]
    pub(crate) fn is_listening(&self) -> bool {
        self.interrupts != 0
    }

    /// Notes whether energy is low, and returns the interrupt that is due, with its handler.
    #[inline(always)]
    pub(crate) fn take_interrupt(&mut self, is_low: bool) -> Option<(Interrupt, u8)> {
        // Hunger interrupts once, and again only after the bot has recovered.
        let is_hungry = is_low && self.handler(Interrupt::Hungry).is_some();
        if is_hungry && self.notes & IS_LOW == 0 {
            self.raise(Interrupt::Hungry);
        }
        self.notes = if is_hungry { self.notes | IS_LOW } else { self.notes & !IS_LOW };
        let interrupt = self.pending()?;
        self.interrupts &= !(interrupt.bit() << PENDING_SHIFT);
        Some((interrupt, self.handlers[interrupt as usize]))
    }

    #[inline(always)]
    pub(crate) fn deliver(&mut self, message: u8, direction: Direction) {
        (self.message, self.notes) = (message, self.notes | IS_UNREAD);
        self.alert(Interrupt::Message, direction);
    }

    #[inline(always)]
    pub(crate) fn read(&mut self) -> Option<u8> {
        self.unread().inspect(|_| self.notes &= !IS_UNREAD)
    }

    /// Whether a run could have produced this, with genomes of this length.
    pub(crate) fn is_valid(&self, length: usize) -> bool {
        let mut numbers =
            [self.registers, self.stack, self.handlers, [self.message; 4]].into_iter().flatten();
        usize::from(self.notes & DEPTH) <= STACK
            && numbers.all(|number| usize::from(number) < length)
    }
}
