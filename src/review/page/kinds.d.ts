// The server writes `kinds.js` from the kinds that it has.

import type { Editor, Host } from "./level.js";
import type { PlayerClass } from "./play.js";

export const EDITORS: Record<string, { new (view: unknown, host: Host): Editor; Player?: PlayerClass }>;
