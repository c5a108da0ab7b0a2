export default function Home() {
  return <main>A shop whose catalogue changes between builds.</main>
}
