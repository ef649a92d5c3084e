export interface FileNotice {
  file: string
  text: string
}

const listeners = new Set<(notice: FileNotice) => void>()

/** Tells the user how a file was read, from wherever that happens. */
export function noteOfFile(notice: FileNotice): void {
  for (const listener of listeners) listener(notice)
}

/** Hears of each file once, however often or in however many parts it is read. Returns how to stop. */
export function onFileNotice(tell: (notice: FileNotice) => void): () => void {
  const heard = new Set<string>()
  const listener = (notice: FileNotice): void => {
    if (!heard.has(notice.file)) tell(notice)
    heard.add(notice.file)
  }
  listeners.add(listener)
  return () => void listeners.delete(listener)
}
