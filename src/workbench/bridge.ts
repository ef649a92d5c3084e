// What a window and the process behind it agree on. It imports nothing, as the preload bundles it.

/** The name of a screen, or of one of the window's actions. */
export type MenuCommand = string

/** A screen's entry in the sidebar and the View menu. `place` orders them, and is the digit of its shortcut. */
export interface ScreenPlace {
  label: string
  place: number
  /** Its heading in the sidebar. */
  group?: 'Tools' | 'Library'
}

/** The screens that belong to no benchmark. */
export const SHARED_SCREENS = {
  studies: { label: 'Studies', place: 1 },
  results: { label: 'Results', place: 2 },
  side: { label: 'Side by side', place: 3, group: 'Tools' },
  methods: { label: 'Methods', place: 8, group: 'Library' },
  models: { label: 'Models', place: 9, group: 'Library' },
} as const

/** That stand side by side. */
export const MAX_RUNS = 4

export interface PickOptions {
  /** With or without the dot. */
  extensions?: string[]
  multiple?: boolean
  /** Only on the desktop. */
  isFolder?: boolean
}

/** tRPC's HTTP exchange, carried over IPC so that the desktop and the browser see the same values and errors. */
export interface ApiRequest {
  procedure: string
  body?: string
}

export interface ApiResponse {
  status: number
  body: string
}

/** A file to save. A ticket stands for one that the core has prepared. */
export type Content = string | Uint8Array | { ticket: string }

/** What the preload puts on `window.rulelab`. */
export interface Bridge {
  callApi(request: ApiRequest): Promise<ApiResponse>
  saveFile(suggestedName: string, content: Content): Promise<boolean>
  pickFiles(options: PickOptions): Promise<string[]>
  /** Empty for a file that is not on a disk. */
  pathOf(file: File): string
  onCommand(listener: (command: MenuCommand) => void): () => void
}

export const CHANNELS = {
  callApi: 'rulelab:call-api',
  saveFile: 'rulelab:save-file',
  pickFiles: 'rulelab:pick-files',
  command: 'rulelab:command',
} as const

/** Sent with every page, in the desktop app and by `serve`. */
export const PAGE_HEADERS = {
  'content-security-policy': [
    "default-src 'none'",
    "script-src 'self'",
    // Observable Plot and CodeMirror write their styles into the page.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "font-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; '),
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
}
