declare module 'mathfn' {
  export function erfc(x: number): number
  export function invErfc(p: number): number
  export function logGamma(x: number): number
  /** The inverse of the regularised incomplete beta function. */
  export function invIncBeta(p: number, a: number, b: number): number
}
