export const metadata = { robots: { index: false } }

export default function Draft() {
  return <main>Not ready to be found.</main>
}
