import stubborn from 'stubborn-fs'

/** On Windows, antivirus software holds a new file for a moment, and until then a rename fails with EPERM or EBUSY. */
export function rename(from: string, to: string): void {
  // The time counts from this call, so its result cannot be kept.
  stubborn.retry.renameSync({ timeout: 10_000 })(from, to)
}
