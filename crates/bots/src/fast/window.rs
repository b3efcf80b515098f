//! A turn's view of the grid.

use bytemuck::Zeroable;

use super::grid::{Cells, Site, Tag};
use super::pool::Slots;
use super::program::{Head, Leap, Program};
use super::tick::Ledger;
use crate::bot::{Bot, Past, Vitals};
use crate::commands::Command;
use crate::dice::Dice;
use crate::genome::Genes;
use crate::ground::{Ground, Place};
use crate::habitat::{Direction, Habitat, Stratum};
use crate::mind::Mind;
use crate::records::{Origin, Tally};
use crate::turn::{self, Death, Sight, Window};

/// What every turn of a batch looks through. Loops copy it, so that it can live in registers.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a, const RICH: bool> {
    pub habitat: &'a Habitat,
    pub ground: &'a Ground,
    pub strata: &'a [Stratum],
    pub allowance: u8,
    pub dice: Dice,
    pub cells: Cells<'a>,
    /// [`Layout::step`](super::grid::Layout::step) for each direction.
    pub steps: &'a [i32; 8],
    pub slots: Slots,
}

impl<const RICH: bool> Frame<'_, RICH> {
    /// Starts to fetch the cell of the turn that comes `far` on among `sites`, and the program of
    /// one that is half as far, whose tag has arrived by now.
    ///
    /// # Safety
    ///
    /// The sites are in the world, and no other thread is using them.
    #[inline(always)]
    pub unsafe fn prefetch(&self, sites: &[Site], far: usize) {
        if let Some(&site) = sites.get(far) {
            self.cells.prefetch(site);
            // SAFETY: the caller's.
            self.slots.prefetch::<RICH>(unsafe { self.cells.tag(sites[far / 2]) });
        }
    }

    /// The turn at a site, before its first command.
    ///
    /// # Safety
    ///
    /// The site is in the world, and no other thread is using it.
    #[inline(always)]
    pub unsafe fn begin(&self, site: Site) -> Task {
        // SAFETY: the caller's.
        let (vitals, tag) = unsafe { (&*self.cells.vitals(site), self.cells.tag(site)) };
        Task { head: Head::new(vitals.pointer, vitals.facing, self.allowance), site, tag }
    }
}

/// A turn that waits for its next command.
#[derive(Clone, Copy)]
pub(super) struct Task {
    pub head: Head,
    pub site: Site,
    pub tag: Tag,
}

/// One turn in progress. While it exists, its 3 × 3 cells are its own.
pub(super) struct View<'v, 'a, const RICH: bool> {
    pub frame: &'v Frame<'a, RICH>,
    pub ledger: &'v mut Ledger,
    site: Site,
    /// Where it has got to.
    pub now: Site,
    pub child: Option<Site>,
    /// Where it ate something that had already had its turn.
    pub late_meal: Option<Site>,
    pub is_at_rest: bool,
    pub tag: Tag,
    /// What the running command sees, which is found out beforehand.
    pub sight: Sight,
    pointer: u8,
    facing: u8,
    cause: Death,
}

impl<'v, 'a, const RICH: bool> View<'v, 'a, RICH> {
    /// # Safety
    ///
    /// The task is from [`Frame::begin`] in this tick. Its site is in the world, and no other thread
    /// is using its row or the two beside it.
    #[inline(always)]
    pub unsafe fn new(frame: &'v Frame<'a, RICH>, ledger: &'v mut Ledger, task: Task) -> Self {
        let (Task { head, site, tag }, sight) = (task, Sight::Wall);
        let (pointer, facing) = (head.pointer(), head.facing());
        let (now, child, late_meal, is_at_rest) = (site, None, None, false);
        Self {
            frame,
            ledger,
            site,
            now,
            child,
            late_meal,
            is_at_rest,
            tag,
            sight,
            pointer,
            facing,
            cause: Death::Starved,
        }
    }

    #[inline(always)]
    fn program(&self, tag: Tag) -> Program<'v> {
        // SAFETY: callers pass a tag from the grid, and the pool does not grow while a frame is in use.
        unsafe { self.frame.slots.program::<RICH>(tag) }
    }

    /// The turn's progress, with the pointer and the facing as they are now.
    #[inline(always)]
    pub fn update(&self, head: Head) -> Head {
        // Among the pond's commands, only those in leaps change the facing.
        if RICH { head.turned(self.facing) } else { head }.at(self.pointer)
    }

    /// The leap from the pointer.
    #[inline(always)]
    pub fn leap(&self) -> Leap {
        self.program(self.tag).leap(self.pointer)
    }

    #[inline(always)]
    pub fn go_to(&mut self, head: Head) {
        (self.pointer, self.facing) = (head.pointer(), head.facing());
    }

    /// Plays a turn that runs no commands, if one is due: sinking, forced budding or starving.
    #[inline(always)]
    pub fn play_unusual(&mut self) {
        if self.is_due() {
            self.park();
            if self.tag.is_bot() {
                self.ledger.turns += 1;
                turn::open(self);
                turn::close(self);
            } else {
                turn::sink(self);
            }
        }
    }

    /// For a `head` that could not take its leap. If the leap was unknown and can now be taken,
    /// returns it. Otherwise the turn runs out among jumps and turns, and is played to its end.
    #[inline(always)]
    pub fn unstick(&mut self, head: Head) -> Option<Leap> {
        let mut leap = self.leap();
        if leap == Leap::UNKNOWN {
            self.facing = 0;
            let (length, is_relative) = self.wander(self.frame.allowance);
            leap = Leap::new(length, self.facing, is_relative, self.pointer, self.command());
            self.program(self.tag).learn(head.pointer(), leap);
        }
        if head.try_take(leap).is_some() {
            return Some(leap);
        }
        let head = head.land(leap);
        self.go_to(head);
        self.wander(head.allowance());
        self.park();
        None
    }

    /// Runs jumps and turns, up to `allowance` of them. Returns how many, and whether the facing
    /// still depends on what it was.
    #[inline(always)]
    fn wander(&mut self, allowance: u8) -> (u8, bool) {
        let mut is_relative = true;
        for length in 0..allowance {
            match self.command() {
                Command::Jump => Command::execute_as::<{ Command::Jump as usize }, _>(self),
                Command::Turn => Command::execute_as::<{ Command::Turn as usize }, _>(self),
                Command::TurnAbsolute => {
                    Command::execute_as::<{ Command::TurnAbsolute as usize }, _>(self);
                    is_relative = false;
                }
                _ => return (length, is_relative),
            }
        }
        (allowance, is_relative)
    }

    #[inline(always)]
    fn command(&self) -> Command {
        self.rules().commands[usize::from(self.gene(0))]
    }

    /// Whether the cell holds something that has not had this tick's turn.
    #[inline(always)]
    pub fn is_due(&self) -> bool {
        // SAFETY: the site is this view's.
        self.tag.is_actor() && !unsafe { self.frame.cells.has_acted(self.site) }
    }

    /// Stores the pointer and the facing, and marks the turn as taken.
    #[inline(always)]
    pub fn park(&mut self) {
        (self.me().pointer, self.me().facing) =
            (self.pointer, self.facing | self.frame.cells.parity);
    }

    #[inline(always)]
    pub fn tag_towards(&self, direction: Direction) -> Tag {
        // SAFETY: the neighbours are this view's.
        unsafe { self.frame.cells.tag(self.step(direction)) }
    }

    #[inline(always)]
    fn step(&self, direction: Direction) -> Site {
        self.site.wrapping_add_signed(self.frame.steps[usize::from(direction.number())])
    }

    /// The site of a neighbour that is no wall.
    #[inline(always)]
    fn towards(&self, direction: Direction) -> Site {
        self.frame.cells.layout.unwrap::<RICH>(self.step(direction))
    }

    #[inline(always)]
    fn retag(&mut self, site: Site, old: Tag, new: Tag) {
        // SAFETY: callers pass this view's own site, or a neighbour that was seen to be no wall.
        unsafe { self.frame.cells.retag::<RICH>(site, old, new) }
    }

    /// Fills a neighbour that was seen to be empty.
    #[inline(always)]
    fn fill(&mut self, direction: Direction, bot: Bot) -> Site {
        let (site, cells) = (self.towards(direction), &self.frame.cells);
        // SAFETY: an empty neighbour is in the world, and this view's.
        unsafe { (*cells.vitals(site), *cells.past(site)) = (bot.vitals, bot.past) };
        if RICH {
            // SAFETY: likewise, and a rich world has minds.
            unsafe { *cells.mind(site) = bot.mind };
        }
        // The `max` changes nothing, but tells the compiler which bitmap to keep in step.
        self.retag(site, Tag::EMPTY, Tag(self.tag.0.max(Tag::SINKING.0)));
        site
    }
}

impl<'a, const RICH: bool> Window<'a> for View<'_, 'a, RICH> {
    const IS_RICH: bool = RICH;

    #[inline(always)]
    fn ground(&self) -> &'a Ground {
        self.frame.ground
    }

    #[inline(always)]
    fn place(&self) -> Place {
        self.frame.cells.layout.place(self.site)
    }

    #[inline(always)]
    fn habitat(&self) -> &'a Habitat {
        self.frame.habitat
    }

    #[inline(always)]
    fn dice(&self) -> Dice {
        self.frame.dice
    }

    #[inline(always)]
    fn cell(&self) -> u32 {
        self.frame.cells.layout.cell(self.site)
    }

    #[inline(always)]
    fn row(&self) -> u32 {
        self.frame.cells.layout.row(self.site)
    }

    #[inline(always)]
    fn stratum(&self) -> Stratum {
        // SAFETY: the site is in the world, and there is a stratum for each row.
        unsafe { *self.frame.strata.get_unchecked(self.row() as usize) }
    }

    #[inline(always)]
    fn pointer(&self) -> u8 {
        self.pointer
    }

    #[inline(always)]
    fn point(&mut self, pointer: u8) {
        self.pointer = pointer;
    }

    #[inline(always)]
    fn facing(&self) -> u8 {
        self.facing
    }

    #[inline(always)]
    fn face(&mut self, direction: Direction) {
        self.facing = direction.number();
    }

    #[inline(always)]
    fn me(&mut self) -> &mut Vitals {
        // SAFETY: the site is this view's.
        unsafe { &mut *self.frame.cells.vitals(self.now) }
    }

    #[inline(always)]
    fn past(&mut self) -> &mut Past {
        // SAFETY: the site is this view's.
        unsafe { &mut *self.frame.cells.past(self.now) }
    }

    #[inline(always)]
    fn mind(&mut self) -> &mut Mind {
        assert!(RICH);
        // SAFETY: the site is this view's, and a rich world has minds.
        unsafe { &mut *self.frame.cells.mind(self.now) }
    }

    #[inline(always)]
    fn genome(&self) -> &Genes {
        self.program(self.tag).genome
    }

    #[inline(always)]
    fn see(&self, _: Direction) -> Sight {
        self.sight
    }

    #[inline(always)]
    fn is_empty(&self, direction: Direction) -> bool {
        self.tag_towards(direction) == Tag::EMPTY
    }

    #[inline(always)]
    fn neighbour(&mut self, direction: Direction) -> &mut Vitals {
        // SAFETY: a neighbour that was seen to be a bot is in the world, and this view's.
        unsafe { &mut *self.frame.cells.vitals(self.towards(direction)) }
    }

    #[inline(always)]
    fn neighbours_past(&mut self, direction: Direction) -> &mut Past {
        // SAFETY: as for `neighbour`.
        unsafe { &mut *self.frame.cells.past(self.towards(direction)) }
    }

    #[inline(always)]
    fn has_bot(&self, direction: Direction) -> bool {
        self.tag_towards(direction).is_bot()
    }

    #[inline(always)]
    fn neighbours_mind(&mut self, direction: Direction) -> &mut Mind {
        assert!(RICH);
        // SAFETY: as for `neighbour`, and a rich world has minds.
        unsafe { &mut *self.frame.cells.mind(self.towards(direction)) }
    }

    #[inline(always)]
    fn neighbours_genome(&self, direction: Direction) -> &Genes {
        self.program(self.tag_towards(direction)).genome
    }

    /// The ledger counts it as a death and a birth.
    #[inline(always)]
    fn rewrite(&mut self, direction: Option<Direction>, genome: &Genes) {
        let (site, tag) = direction
            .map_or((self.now, self.tag), |way| (self.towards(way), self.tag_towards(way)));
        self.ledger.deaths.push(tag);
        let origin = if direction.is_some() { Origin::Infection } else { Origin::Tampering };
        self.ledger.note_mutant(site, genome, tag, origin, self.cell());
    }

    #[inline(always)]
    fn travel(&mut self, direction: Direction) {
        let mind = if RICH { *self.mind() } else { Mind::zeroed() };
        let bot = Bot { vitals: *self.me(), past: *self.past(), mind };
        self.retag(self.site, Tag::SINKING, Tag::EMPTY);
        self.now = self.fill(direction, bot);
    }

    #[inline(always)]
    fn consume(&mut self, direction: Direction) {
        let (site, tag) = (self.towards(direction), self.tag_towards(direction));
        self.retag(site, tag, Tag::EMPTY);
        if tag.is_bot() {
            self.ledger.deaths.push(tag);
        }
        // SAFETY: a neighbour that takes turns is in the world, and this view's.
        self.late_meal =
            (tag.is_actor() && unsafe { self.frame.cells.has_acted(site) }).then_some(site);
    }

    #[inline(always)]
    fn spawn(&mut self, direction: Direction, mut child: Bot, mutant: Option<&Genes>) {
        child.vitals.facing |= self.frame.cells.parity;
        let site = self.fill(direction, child);
        match mutant {
            Some(genome) => {
                self.ledger.note_mutant(site, genome, self.tag, Origin::Birth, self.cell())
            }
            None => self.ledger.births.push(self.tag),
        }
        self.child = Some(site);
    }

    #[inline(always)]
    fn die(&mut self) {
        std::hint::cold_path();
        self.retag(self.now, Tag::FIRST_BOT, Tag::SINKING);
        self.ledger.deaths.push(self.tag);
    }

    #[inline(always)]
    fn tally(&mut self) -> &mut Tally {
        &mut self.ledger.tally
    }

    #[inline(always)]
    fn cause(&mut self) -> &mut Death {
        &mut self.cause
    }

    #[inline(always)]
    fn rest(&mut self) {
        self.retag(self.site, Tag::SINKING, Tag::RESTING);
        self.is_at_rest = true;
    }
}
