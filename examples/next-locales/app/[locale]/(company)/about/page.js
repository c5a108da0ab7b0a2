export default function About() {
  return <main>Who we are and what we make.</main>
}
