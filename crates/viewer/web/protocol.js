// The types of what the server sends. `src/protocol.rs` has what it can be asked.

/**
 * @typedef {[number, number]} Point
 * @typedef {[number, number, number, number]} Rectangle The left, top, width and height.
 *
 * @typedef {object} View A rectangle of dots, each 2^scale cells a side.
 * @property {number} x
 * @property {number} y
 * @property {number} width
 * @property {number} height
 * @property {number} scale
 * @property {boolean} isClose
 *
 * @typedef {object} Frame
 * @property {View} view
 * @property {Uint8Array} palette Red, green and blue for each index.
 * @property {Uint8Array} pixels An index for each dot.
 * @property {Uint8Array} [water] An index for each row.
 * @property {Uint8Array} [facings] For each dot, one more than the way its bot faces, below four bits of links.
 *
 * @typedef {object} Pond
 * @property {"pond"} kind
 * @property {string} title
 * @property {string | null} adapter The graphics card that it plays on.
 * @property {string[]} about
 * @property {number} width
 * @property {number} height
 * @property {boolean} wraps Whether the top and the bottom join.
 * @property {boolean} grazes
 * @property {string} seed
 * @property {string} colour
 * @property {boolean} lightsKin
 * @property {number | null} clade The serial number of the lit clade's founder.
 * @property {Rectangle | null} sight The cells to look at first.
 *
 * @typedef {object} Life
 * @property {"life"} kind
 * @property {string} title
 * @property {string | null} adapter The graphics card that it plays on.
 * @property {string[]} about
 * @property {string} rule
 * @property {Rectangle | null} board
 * @property {number} power
 * @property {boolean} laws
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 *
 * @typedef {object} Bot
 * @property {Point} at
 * @property {Point} energy The amount, and the most.
 * @property {Point} minerals Likewise.
 * @property {number} age
 * @property {string} food
 * @property {number} children
 * @property {number[] | null} registers Each of these four is null in a world without it.
 * @property {number[] | null} stack
 * @property {[string, number | null, boolean][] | null} handlers An interrupt, its cell unless masked, and whether it is due.
 * @property {number[] | null} inbox
 * @property {string | null} interrupt The one that the steps began with.
 * @property {number} pointer
 * @property {number[]} runs How often each genome cell has run.
 * @property {[number, string, number][]} steps A cell, what it did, and the next cell.
 * @property {boolean} isMidTurn Whether the steps are of the turn in progress, or of the last.
 * @property {[number, string] | null} death The tick and the story.
 *
 * @typedef {object} Instruction
 * @property {number} at
 * @property {string} head
 * @property {string | null} remark
 * @property {string} help
 * @property {"act" | "think" | "jump"} kind
 * @property {number} length
 * @property {[string | null, number][]} exits
 *
 * @typedef {{genes: number[], text: string, instructions: Instruction[]}} Program
 *
 * @typedef {object} Setting
 * @property {string} key
 * @property {string} value
 * @property {string} first Its value at tick 0.
 * @property {string} help
 * @property {"count" | "share" | "choice"} kind
 * @property {string[]} choices
 *
 * @typedef {{name: string, tick: number, at: Point | null}} Milestone
 * @typedef {{serial: number, born: number, bots: number}} Clade
 * @typedef {{svg: string, clades: Clade[], summary: string}} Clades The plot has a polygon for each.
 * @typedef {{serial: number, tick: number, origin: string, change: string}} Ancestor
 *
 * @typedef {object} Finding
 * @property {number} cell
 * @property {number} value
 * @property {"lethal" | "harmful" | "neutral" | "helpful"} verdict
 * @property {number} effect
 * @property {Point} interval
 * @property {Finding[]} replacements
 *
 * @typedef {{arena: string, isViable: boolean, isFinished: boolean, cells: Finding[], roles: string[]}} Scan
 *
 * @typedef {{kind: string, name: string | null, apgcode: string | null, period: number, speed: string | null}} Identity
 * @typedef {{identity: Identity, frames: Rectangle[]}} Sighting
 * @typedef {{generation: string, kinds: (Sighting & {count: number})[], unlisted: number, unsettled: number}} Objects
 *
 * @typedef {{title: string, svg: string, layers: {name: string, colour: string, now: number}[]}} Chart
 *
 * @typedef {object} Parts Each is sent when it changes. Counts that can outgrow a double are text.
 * @property {number} epoch Goes up with each world that is opened.
 * @property {Pond | Life} world
 * @property {{playing: boolean, speed: number | null, actual: number | null, colourBlind: boolean}} controls
 * @property {{now: string, end?: number, light?: number | null, canRetract?: boolean, population: string}} time
 * @property {{label: string, progress: number} | null} errand
 * @property {{serial: number, text: string}} notice
 * @property {string} farewell
 * @property {{ramp: string[], ends: [string, string], swatches: [string, string][]}} legend
 * @property {Chart[]} charts
 * @property {{svg: string, marks: [number, string][], milestones: Milestone[]}} history
 * @property {Scan | null} scan Of the followed bot's genome.
 * @property {Setting[]} settings
 * @property {string} founder
 * @property {Bot | null} bot
 * @property {Program | null} program
 * @property {Rectangle | null} selection
 * @property {Rectangle | null} bounds
 *
 * @typedef {{name: string, about: string}} Start
 *
 * @typedef {object} Catalogue
 * @property {(Start & {size: Point})[]} worlds
 * @property {Start[]} sights
 * @property {Start[]} boards
 * @property {Start[]} patterns
 * @property {[string, string][]} rules
 * @property {string[]} colours
 * @property {number} maxUploadBytes
 */

export {};
